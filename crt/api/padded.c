#include "api/padded.h"

#include "api/fast.h"
#include "base/bits.h"

#include <string.h>

/* How far below a block its base is looked for, before the slower search that pins a span. */
enum { NEAR_BASE_MAX = 256 };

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
ALWAYS_INLINE size_t padding_in(const struct host_heap *heap, size_t alignment, size_t offset)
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

ALWAYS_INLINE char *place(char *base, size_t padding, const struct block_request *request)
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

/* The pointer below a block may be read only once a live block is known to hold it. */
ALWAYS_INLINE void *near_base(const void *block)
{
    if (!SHORTCUTS || !heap_owns(block))
        return NULL;
    void **slot = base_slot(block);
    for (size_t lead = (uintptr_t)block % HEAP_ALIGNMENT; lead <= NEAR_BASE_MAX; lead += HEAP_ALIGNMENT) {
        char *start = (char *)(uintptr_t)block - lead;
        size_t size = fast_msize(start);
        if (size != 0)
            return lead >= sizeof(void *) && lead < size && *slot == start ? start : NULL;
    }
    return NULL;
}

/* Goes by the pointer's place, as an empty block of Wine's can lie just past its base. */
static void *any_base(const void *block)
{
    size_t size;
    if (heap_size(block, &size) == VERDICT_FREED)
        return NULL; /* what lies below is a neighbour's data */
    void **slot = base_slot(block);
    void *start = blocks_find(slot);
    return start != NULL && *slot == start ? start : NULL;
}

bool padded_find_near(void *block, struct padded_block *found)
{
    *found = (struct padded_block){.block = block, .base.start = near_base(block)};
    return found->base.start != NULL;
}

bool padded_find(void *block, struct padded_block *found)
{
    void **slot = base_slot(block);
    *found = (struct padded_block){.block = block};
    if (blocks_owns(slot)) {
        found->base.start = any_base(block);
        return found->base.start != NULL;
    }
    found->base.start = host_read_pointer(slot);
    found->base.heap = found->base.start != NULL ? host_heap_of(found->base.start) : NULL;
    return found->base.heap != NULL && (uintptr_t)slot - (uintptr_t)found->base.start <
                                           host_heap_size(found->base.heap, found->base.start);
}

ALWAYS_INLINE void *lay_out(char *base, size_t padding, const struct block_request *request, bool is_zero)
{
    char *block = place(base, padding, request);
    *base_slot(block) = base;
    if (!is_zero)
        memset(block + request->size, 0, padding - (size_t)(block - base));
    return block;
}

void *padded_try_allocate(size_t size, size_t alignment, size_t offset)
{
    size_t padding = padding_in(NULL, alignment, offset);
    size_t total = saturating_sum(size, padding);
    char *base = fast_malloc(total);
    if (base == NULL)
        base = direct_malloc(total);
    const struct block_request request = {.size = size, .alignment = alignment, .offset = offset};
    return base != NULL ? lay_out(base, padding, &request, false) : NULL;
}

bool padded_try_free(void *block)
{
    void *base = near_base(block);
    if (base == NULL)
        return false;
    *base_slot(block) = NULL;
    return fast_free(base) || direct_free(base);
}

void *padded_allocate(const struct block_request *request, const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t padding = padding_for(NULL, request);
    /* Many pages of padding are best zeroed by the engine, which leaves fresh ones untouched. */
    const struct block_request whole = {.size = saturating_sum(request->size, padding),
                                        .zeroed = request->zeroed || request->alignment > HEAP_ALIGNMENT_MAX};
    char *base = whole.size <= BLOCK_MAX_SIZE ? blocks_allocate(&whole, &base_call) : NULL;
    return base != NULL ? lay_out(base, padding, request, whole.zeroed) : NULL;
}

size_t padded_size(const struct padded_block *block, size_t alignment, size_t offset, const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t total = owner_size(&block->base, &base_call);
    return total - min_size(total, padding_in(block->base.heap, alignment, offset));
}

/*
 * Whether a runtime may have made this block, leaving stale bytes after it, so that only the request's
 * alignment and offset can tell where it ends. If they would have put it elsewhere, they tell nothing.
 */
static bool may_end_in_stale_bytes(const struct padded_block *old, const struct block_request *request)
{
    if (old->base.heap != NULL)
        return true;
    size_t padding = padding_in(NULL, request->alignment, request->offset);
    return load_relaxed(&aligned_blocks_are_shared) && place(old->base.start, padding, request) == old->block;
}

/* Resizes the base, so that it stays in its heap, then slides the data to where the new base wants it. */
void *padded_resize(const struct padded_block *old, const struct block_request *request,
                    const struct call *call)
{
    const struct call base_call = on_base(call);
    size_t lead = (size_t)(old->block - (char *)old->base.start);
    size_t kept = min_size(request->size, owner_size(&old->base, &base_call) - lead);
    if (request->zeroed && may_end_in_stale_bytes(old, request))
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
    lay_out(base, padding, request, false);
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
