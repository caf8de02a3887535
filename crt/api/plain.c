/* The contract of malloc and its unaligned relatives. */
#include "api/contract.h"

#include "api/failure.h"
#include "api/owner.h"

static void *allocate(size_t size, bool zeroed, const struct call *call)
{
    if (size > BLOCK_MAX_SIZE)
        return fail_no_memory(call);
    const struct block_request request = {.size = size, .zeroed = zeroed};
    do {
        void *block = blocks_allocate(&request, call);
        if (block != NULL)
            return block;
    } while (mode_wants_retry(size, call));
    return fail_no_memory(call);
}

static void *resize(void *block, size_t size, bool zeroed, const struct call *call)
{
    if (block == NULL)
        return allocate(size, zeroed, call);
    if (size == 0) {
        api_free(block, call);
        return NULL;
    }
    struct owned_block owned;
    if (size > BLOCK_MAX_SIZE || !owner_find(block, ACTION_RESIZE, call, &owned))
        return fail_no_memory(call);
    do {
        void *resized = owner_resize(&owned, size, zeroed, call);
        if (resized != NULL)
            return resized;
    } while (mode_wants_retry(size, call));
    return fail_no_memory(call);
}

void *api_malloc(size_t size, const struct call *call)
{
    return allocate(size, false, call);
}

void *api_nh_malloc(size_t size, bool use_handler, const struct call *call)
{
    if (size > BLOCK_MAX_SIZE)
        return fail_no_memory(call);
    do {
        void *block = blocks_allocate(&(struct block_request){.size = size}, call);
        if (block != NULL)
            return block;
    } while (use_handler && handler_wants_retry(size, call));
    return fail_no_memory(call);
}

void *api_calloc(size_t count, size_t size, const struct call *call)
{
    return api_recalloc(NULL, count, size, call);
}

void *api_realloc(void *block, size_t size, const struct call *call)
{
    return resize(block, size, false, call);
}

void *api_recalloc(void *block, size_t count, size_t size, const struct call *call)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return fail_no_memory(call);
    return resize(block, total, true, call);
}

void *api_expand(void *block, size_t size, const struct call *call)
{
    if (block == NULL)
        return fail_invalid(call);
    struct owned_block owned;
    if (size > BLOCK_MAX_SIZE || !owner_find(block, ACTION_RESIZE, call, &owned) ||
        !owner_expand(&owned, size, call))
        return fail_no_memory(call);
    return block;
}

size_t api_msize(void *block, const struct call *call)
{
    if (block == NULL) {
        fail_invalid(call);
        return BLOCK_NO_SIZE;
    }
    struct owned_block owned;
    return owner_find(block, ACTION_MEASURE, call, &owned) ? owner_size(&owned, call) : BLOCK_NO_SIZE;
}

void api_free(void *block, const struct call *call)
{
    struct owned_block owned;
    if (blocks_owns(block))
        blocks_free(block, call);
    else if (block != NULL && owner_find(block, ACTION_FREE, call, &owned))
        owner_free(&owned, call);
}
