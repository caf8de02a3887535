/*
 * The contract of the _aligned_ functions. A block is either native, aligned by the layer beneath and
 * starting a block of its own, or padded (api/padded.h), starting inside another.
 */
#include "api/aligned.h"

#include "api/contract.h"
#include "api/failure.h"
#include "api/fast.h"
#include "api/padded.h"

#include <string.h>

atomic_bool aligned_blocks_are_shared;

enum layout { LAYOUT_NATIVE, LAYOUT_PADDED, LAYOUT_REJECTED };

void api_share_aligned_blocks(void)
{
    store_relaxed(&aligned_blocks_are_shared, true);
}

static bool can_be_native(const struct block_request *request)
{
    return !load_relaxed(&aligned_blocks_are_shared) && blocks_can_align(request);
}

static bool is_valid(const struct block_request *request)
{
    return is_power_of_two(request->alignment) && (request->offset == 0 || request->offset < request->size);
}

/* A bad pointer into our memory counts as native, so that the layer beneath diagnoses it. */
static enum layout layout_of(void *block, enum block_action action, const struct call *call,
                             struct padded_block *padded)
{
    if (blocks_is_plainly_live(block))
        return LAYOUT_NATIVE;
    if (padded_find_near(block, padded))
        return LAYOUT_PADDED;
    if (blocks_find(block) == block)
        return LAYOUT_NATIVE;
    if (padded_find(block, padded))
        return LAYOUT_PADDED;
    if (blocks_owns(block))
        return LAYOUT_NATIVE;
    owner_reject(block, action, call);
    return LAYOUT_REJECTED;
}

void *aligned_allocate_once(const struct block_request *request, const struct call *call)
{
    return can_be_native(request) ? blocks_allocate(request, call) : padded_allocate(request, call);
}

static void *resize_native(void *block, const struct block_request *request, const struct call *call)
{
    if (can_be_native(request))
        return blocks_resize(block, request, call);
    if (blocks_find(block) != block) /* for the diagnosis */
        return blocks_resize(block, &(struct block_request){.size = request->size}, call);
    size_t old_size = blocks_size(block, call);
    void *moved = old_size != BLOCK_NO_SIZE ? padded_allocate(request, call) : NULL;
    if (moved != NULL) {
        memcpy(moved, block, min_size(old_size, request->size));
        blocks_free(block, call);
    }
    return moved;
}

static void *resize_once(void *block, const struct block_request *request, const struct call *call)
{
    if (block == NULL)
        return aligned_allocate_once(request, call);
    struct padded_block padded;
    enum layout layout = layout_of(block, ACTION_RESIZE, call, &padded);
    if (layout == LAYOUT_REJECTED)
        return NULL;
    return layout == LAYOUT_NATIVE ? resize_native(block, request, call)
                                   : padded_resize(&padded, request, call);
}

static void *resize(void *block, const struct block_request *request, const struct call *call)
{
    if (block != NULL && request->size == 0) {
        api_aligned_free(block, call);
        return NULL;
    }
    if (!is_valid(request))
        return fail_invalid(call);
    /* The limit and the handler go by Microsoft's total, even when a native block needs less. */
    size_t total = padded_total(request);
    if (total > BLOCK_MAX_SIZE)
        return fail_no_memory(call);
    do {
        void *resized = resize_once(block, request, call);
        if (resized != NULL)
            return resized;
    } while (mode_wants_retry(total, call));
    return fail_no_memory(call);
}

void *api_aligned_malloc(size_t size, size_t alignment, size_t offset, const struct call *call)
{
    return api_aligned_realloc(NULL, size, alignment, offset, call);
}

void *api_aligned_realloc(void *block, size_t size, size_t alignment, size_t offset, const struct call *call)
{
    return resize(block, &(struct block_request){size, alignment, offset, .zeroed = false}, call);
}

void *api_aligned_recalloc(void *block, size_t count, size_t size, size_t alignment, size_t offset,
                           const struct call *call)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return fail_no_memory(call);
    return resize(block, &(struct block_request){total, alignment, offset, .zeroed = true}, call);
}

size_t api_aligned_msize(void *block, size_t alignment, size_t offset, const struct call *call)
{
    if (block == NULL) {
        fail_invalid(call);
        return BLOCK_NO_SIZE;
    }
    struct padded_block padded;
    enum layout layout = layout_of(block, ACTION_MEASURE, call, &padded);
    if (layout == LAYOUT_REJECTED)
        return BLOCK_NO_SIZE;
    return layout == LAYOUT_NATIVE ? blocks_size(block, call) : padded_size(&padded, alignment, offset, call);
}

void api_aligned_free(void *block, const struct call *call)
{
    if (block == NULL)
        return;
    struct padded_block padded;
    enum layout layout = layout_of(block, ACTION_FREE, call, &padded);
    if (layout == LAYOUT_NATIVE)
        blocks_free(block, call);
    else if (layout == LAYOUT_PADDED)
        padded_free(&padded, call);
}
