/*
 * Shortcuts from an exported function to the engine. Each takes any argument, NULL and foreign pointers
 * included, and either does the whole job or declines (NULL, false or 0) having done nothing. What they
 * decline goes to api/contract.h. In crtheapd.dll they decline everything.
 *
 * The fast_ forms are inline and make no call. The direct_ forms cover every size and thread with one call.
 */
#pragma once

#include "api/blocks.h"
#include "api/padded.h"
#include "base/atomics.h"
#include "base/attributes.h"
#include "base/bits.h"
#include "heap/heap.h"

#ifdef CRTHEAP_CHECKED
enum { SHORTCUTS = false };
#else
enum { SHORTCUTS = true };
#endif

/* Set once, by api_share_aligned_blocks. Relaxed: it guards no data, and both layouts stay usable. */
extern atomic_bool aligned_blocks_are_shared;

ALWAYS_INLINE void *fast_malloc(size_t size)
{
    return SHORTCUTS ? heap_try_alloc(size) : NULL;
}

ALWAYS_INLINE void *fast_calloc(size_t count, size_t size)
{
    /* Small factors cannot overflow, and testing for them takes fewer registers than a wide multiply. */
    return SHORTCUTS && likely((count | size) <= UINT16_MAX) ? heap_try_alloc_zeroed(count * size) : NULL;
}

ALWAYS_INLINE void *fast_aligned_malloc(size_t size, size_t alignment)
{
    if (!SHORTCUTS || unlikely(load_relaxed(&aligned_blocks_are_shared)))
        return NULL;
    return heap_try_alloc_aligned(size, alignment);
}

ALWAYS_INLINE void *fast_realloc(void *block, size_t size)
{
    return SHORTCUTS ? heap_try_realloc(block, size) : NULL;
}

/* This and the other functions on an old block also serve an aligned block that starts its slot. */
ALWAYS_INLINE size_t fast_msize(const void *block)
{
    return SHORTCUTS ? heap_try_size(block) : 0;
}

ALWAYS_INLINE bool fast_free(void *block)
{
    return SHORTCUTS && heap_try_free(block);
}

ALWAYS_INLINE bool is_engine_size(size_t size)
{
    return size != 0 && size <= BLOCK_MAX_SIZE;
}

ALWAYS_INLINE void *direct_malloc(size_t size)
{
    return SHORTCUTS && is_engine_size(size) ? heap_alloc(size) : NULL;
}

ALWAYS_INLINE void *direct_calloc(size_t count, size_t size)
{
    size_t total;
    if (!SHORTCUTS || __builtin_mul_overflow(count, size, &total) || !is_engine_size(total))
        return NULL;
    return heap_alloc_zeroed(total);
}

ALWAYS_INLINE void *direct_aligned_malloc(size_t size, size_t alignment, size_t offset)
{
    if (!SHORTCUTS || size > BLOCK_MAX_SIZE || offset >= size || !is_power_of_two(alignment) ||
        alignment > HEAP_ALIGNMENT_MAX)
        return NULL;
    if (offset != 0 || load_relaxed(&aligned_blocks_are_shared))
        return padded_try_allocate(size, alignment, offset);
    return heap_alloc_aligned(size, alignment);
}

ALWAYS_INLINE void *direct_realloc(void *block, size_t size)
{
    if (block == NULL)
        return direct_malloc(size);
    return SHORTCUTS && is_engine_size(size) ? heap_realloc(block, size, false) : NULL;
}

ALWAYS_INLINE void *direct_recalloc(void *block, size_t count, size_t size)
{
    if (block == NULL)
        return direct_calloc(count, size);
    size_t total;
    if (!SHORTCUTS || __builtin_mul_overflow(count, size, &total) || !is_engine_size(total))
        return NULL;
    return heap_realloc(block, total, true);
}

ALWAYS_INLINE bool direct_expand(void *block, size_t size)
{
    return SHORTCUTS && is_engine_size(size) && heap_resize(block, size);
}

ALWAYS_INLINE bool direct_free(void *block)
{
    return block == NULL || (SHORTCUTS && heap_free(block) == VERDICT_LIVE);
}

ALWAYS_INLINE bool direct_aligned_free(void *block)
{
    return (SHORTCUTS && padded_try_free(block)) || direct_free(block);
}

/*
 * For every allocation that Wine's runtime makes for itself. Its _aligned_malloc can put an empty block at
 * the very end of a base of this size, where it would pass for the next block; so that base gets a wider
 * slot.
 */
ALWAYS_INLINE void *direct_wine_base(size_t size)
{
    return SHORTCUTS && size == 2 * sizeof(void *) ? heap_alloc_aligned(size, 2 * size) : NULL;
}
