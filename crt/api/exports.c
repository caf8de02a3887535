/*
 * A hot function is its inline fast path and a tail call, so it needs no stack frame. The slow_ function
 * tries the engine directly, and builds a call record only when that declines too.
 */
#include "api/exports.h"

#include "api/contract.h"
#include "api/fast.h"

static NOINLINE void *slow_malloc(size_t size, const void *caller)
{
    void *block = direct_malloc(size);
    return likely(block != NULL) ? block : api_malloc(size, CALL(caller, FAMILY_MALLOC));
}

void *crt_malloc(size_t size)
{
    void *block = fast_malloc(size);
    return likely(block != NULL) ? block : slow_malloc(size, CALLER());
}

static NOINLINE void *slow_calloc(size_t count, size_t size, const void *caller)
{
    void *block = direct_calloc(count, size);
    return likely(block != NULL) ? block : api_calloc(count, size, CALL(caller, FAMILY_MALLOC));
}

void *crt_calloc(size_t count, size_t size)
{
    void *block = fast_calloc(count, size);
    return likely(block != NULL) ? block : slow_calloc(count, size, CALLER());
}

static NOINLINE void *slow_realloc(void *block, size_t size, const void *caller)
{
    void *resized = direct_realloc(block, size);
    return likely(resized != NULL) ? resized : api_realloc(block, size, CALL(caller, FAMILY_MALLOC));
}

void *crt_realloc(void *block, size_t size)
{
    void *resized = fast_realloc(block, size);
    return likely(resized != NULL) ? resized : slow_realloc(block, size, CALLER());
}

static NOINLINE size_t slow_msize(void *block, const void *caller)
{
    return api_msize(block, CALL(caller, FAMILY_MALLOC));
}

size_t crt_msize(void *block)
{
    size_t size = fast_msize(block);
    return likely(size != 0) ? size : slow_msize(block, CALLER());
}

static NOINLINE void slow_free(void *block, const void *caller)
{
    if (unlikely(!direct_free(block)))
        api_free(block, CALL(caller, FAMILY_MALLOC));
}

void crt_free(void *block)
{
    if (unlikely(!fast_free(block)))
        slow_free(block, CALLER());
}

void *crt_nh_malloc(size_t size, int use_handler)
{
    void *block = fast_malloc(size);
    return likely(block != NULL) ? block
                                 : api_nh_malloc(size, use_handler != 0, CALL(CALLER(), FAMILY_MALLOC));
}

void *crt_recalloc(void *block, size_t count, size_t size)
{
    void *resized = direct_recalloc(block, count, size);
    return likely(resized != NULL) ? resized
                                   : api_recalloc(block, count, size, CALL(CALLER(), FAMILY_MALLOC));
}

void *crt_expand(void *block, size_t size)
{
    return direct_expand(block, size) ? block : api_expand(block, size, CALL(CALLER(), FAMILY_MALLOC));
}

static NOINLINE void *slow_aligned_malloc(size_t size, size_t alignment, const void *caller)
{
    void *block = direct_aligned_malloc(size, alignment, 0);
    return likely(block != NULL) ? block
                                 : api_aligned_malloc(size, alignment, 0, CALL(caller, FAMILY_ALIGNED));
}

void *crt_aligned_malloc(size_t size, size_t alignment)
{
    void *block = fast_aligned_malloc(size, alignment);
    return likely(block != NULL) ? block : slow_aligned_malloc(size, alignment, CALLER());
}

static NOINLINE size_t slow_aligned_msize(void *block, size_t alignment, size_t offset, const void *caller)
{
    return api_aligned_msize(block, alignment, offset, CALL(caller, FAMILY_ALIGNED));
}

size_t crt_aligned_msize(void *block, size_t alignment, size_t offset)
{
    size_t size = fast_msize(block);
    return likely(size != 0) ? size : slow_aligned_msize(block, alignment, offset, CALLER());
}

static NOINLINE void slow_aligned_free(void *block, const void *caller)
{
    if (!direct_aligned_free(block))
        api_aligned_free(block, CALL(caller, FAMILY_ALIGNED));
}

void crt_aligned_free(void *block)
{
    if (unlikely(!fast_free(block)))
        slow_aligned_free(block, CALLER());
}

void *crt_aligned_offset_malloc(size_t size, size_t alignment, size_t offset)
{
    void *block = direct_aligned_malloc(size, alignment, offset);
    return likely(block != NULL)
               ? block
               : api_aligned_malloc(size, alignment, offset, CALL(CALLER(), FAMILY_ALIGNED));
}

void *crt_aligned_realloc(void *block, size_t size, size_t alignment)
{
    return api_aligned_realloc(block, size, alignment, 0, CALL(CALLER(), FAMILY_ALIGNED));
}

void *crt_aligned_offset_realloc(void *block, size_t size, size_t alignment, size_t offset)
{
    return api_aligned_realloc(block, size, alignment, offset, CALL(CALLER(), FAMILY_ALIGNED));
}

void *crt_aligned_recalloc(void *block, size_t count, size_t size, size_t alignment)
{
    return api_aligned_recalloc(block, count, size, alignment, 0, CALL(CALLER(), FAMILY_ALIGNED));
}

void *crt_aligned_offset_recalloc(void *block, size_t count, size_t size, size_t alignment, size_t offset)
{
    return api_aligned_recalloc(block, count, size, alignment, offset, CALL(CALLER(), FAMILY_ALIGNED));
}
