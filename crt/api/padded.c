#include "api/padded.h"

#include "base/bits.h"

#include <string.h>

static size_t slot_alignment(size_t alignment)
{
    return max_size(alignment, sizeof(void *));
}

static size_t microsoft_padding(size_t alignment, size_t offset)
{
    size_t gap = (0 - offset) % sizeof(void *);
    return sizeof(void *) + gap + slot_alignment(alignment) - 1;
}

/* A runtime works out a block's size by subtracting its own padding, so blocks that it may meet have that. */
static size_t padding_in(const struct host_heap *heap, size_t alignment, size_t offset)
{
    if (host_is_wine_runtime(heap))
        return sizeof(void *) + slot_alignment(alignment);
    return microsoft_padding(alignment, offset);
}

/* With Wine's padding an empty block could lie just past its base, and be taken for the next block. */
static size_t padding_for(const struct host_heap *heap, const struct block_request *request)
{
    if (request->size == 0)
        return microsoft_padding(request->alignment, request->offset);
    return padding_in(heap, request->alignment, request->offset);
}

static size_t saturating_sum(size_t left, size_t right)
{
    size_t sum;
    return __builtin_add_overflow(left, right, &sum) ? SIZE_MAX : sum;
}

static void **base_slot(const void *block)
{
    return (void **)align_down((uintptr_t)block, sizeof(void *)) - 1;
}

static char *place(char *base, size_t padding, const struct block_request *request)
{
    uintptr_t last = (uintptr_t)base + padding + request->offset;
    return base + (align_down(last, slot_alignment(request->alignment)) - request->offset - (uintptr_t)base);
}

/* The base is a malloc block, whichever function wants it, and is larger than any size a delete states. */
static struct call on_base(const struct call *call)
{
    struct call base_call = *call;
    base_call.family = FAMILY_MALLOC;
    base_call.sized = false;
    return base_call;
}

size_t padded_total(const struct block_request *request)
{
    return saturating_sum(request->size, microsoft_padding(request->alignment, request->offset));
}

bool padded_find(void *block, struct padded_block *found)
{
    void **slot = base_slot(block);
    *found = (struct padded_block){.block = block};
    if (blocks_owns(slot)) {
        found->base.start = blocks_find(block);
        return found->base.start != NULL && (void *)slot >= found->base.start && *slot == found->base.start;
    }
    found->base.start = host_read_pointer(slot);
    found->base.heap = found->base.start != NULL ? host_heap_of(found->base.start) : NULL;
    return found->base.heap != NULL && (uintptr_t)slot - (uintptr_t)found->base.start <
                                           host_heap_size(found->base.heap, found->base.start);
}

void *padded_allocate(const struct block_request *request, const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t padding = padding_for(NULL, request);
    const struct block_request whole = {.size = saturating_sum(request->size, padding),
                                        .zeroed = request->zeroed};
    char *base = whole.size <= BLOCK_MAX_SIZE ? blocks_allocate(&whole, &base_call) : NULL;
    if (base == NULL)
        return NULL;
    char *block = place(base, padding, request);
    *base_slot(block) = base;
    return block;
}

size_t padded_size(const struct padded_block *block, size_t alignment, size_t offset, const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t total = owner_size(&block->base, &base_call);
    return total - min_size(total, padding_in(block->base.heap, alignment, offset));
}

/* Resizes the base, so that it stays in its heap, then slides the data to where the new base wants it. */
void *padded_resize(const struct padded_block *old, const struct block_request *request,
                    const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t lead = (size_t)(old->block - (char *)old->base.start);
    size_t kept = min_size(request->size, owner_size(&old->base, &base_call) - lead);
    if (request->zeroed)
        kept = min_size(kept, padded_size(old, request->alignment, request->offset, call));
    size_t padding = padding_for(old->base.heap, request);
    size_t total = saturating_sum(request->size, padding);
    size_t room = max_size(total, lead + kept);

    char *base = total <= BLOCK_MAX_SIZE ? owner_resize(&old->base, room, false, &base_call) : NULL;
    if (base == NULL)
        return NULL;
    char *block = place(base, padding, request);
    if (block != base + lead)
        memmove(block, base + lead, kept);
    *base_slot(block) = base;
    if (request->zeroed)
        memset(block + kept, 0, request->size - kept);
    if (room > total)
        owner_expand(&(struct owned_block){base, old->base.heap}, total, &base_call);
    return block;
}

void padded_free(const struct padded_block *block, const struct call *call)
{
    const struct call base_call = on_base(call);
    /* A second free must not take the base's next user for this block. */
    *base_slot(block->block) = NULL;
    owner_free(&block->base, &base_call);
}
