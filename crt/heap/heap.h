/* The engine, as the layers above see it. It needs no initialisation, never waits for another thread, and
 * reports misuse to its caller instead of acting on it. Sizes are exact, and at least 1.
 *
 * Each heap_try_ function (heap/fast.h) is the inline common case of the function it is named after. It makes
 * no call, and when it declines it has changed no block. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "heap/fast.h"

/* Every block is aligned to HEAP_ALIGNMENT. Up to HEAP_ALIGNMENT_MAX, a new block is also aligned to any
 * power of two that divides its size, and one above SLOT_MAX to all of them. */
#define HEAP_ALIGNMENT GRANULE
#define HEAP_ALIGNMENT_MAX UNIT

/* What an address turned out to be. */
enum heap_verdict {
    VERDICT_LIVE,    /* the start of a live block */
    VERDICT_FREED,   /* where a block can start, but none is live: a double free or a use after free */
    VERDICT_STRAY,   /* in the engine's ranges, but no block can start there */
    VERDICT_FOREIGN, /* outside the engine's ranges; NULL is */
};

struct heap_block {
    void *start;
    size_t size;
};

struct heap_totals {
    size_t live_blocks;
    size_t live_bytes;
    size_t committed_bytes; /* metadata included */
    size_t peak_committed_bytes;
};

/* These return NULL when the OS refuses, after emptying the caches. */
void *heap_alloc(size_t size);
void *heap_alloc_zeroed(size_t size);
void *heap_alloc_aligned(size_t size, size_t alignment);

/* For any address, from any thread. Only a live block is freed, or has its size stored. A bad address whose
 * span another thread is destroying at that moment may fault instead; heap_find never does. */
enum heap_verdict heap_free(void *block);
enum heap_verdict heap_size(const void *block, size_t *size);

/* Changes a live block's size without moving it. Shrinking always succeeds. */
bool heap_resize(void *block, size_t size);

/* Changes a live block's size, moving it if it must or if that saves memory; a moved block has
 * HEAP_ALIGNMENT. With `zeroed`, the bytes gained are zero. NULL leaves the block as it was, and is the
 * answer for any other address. */
void *heap_realloc(void *block, size_t size, bool zeroed);

/* Whether any address lies in the engine's ranges: blocks, free memory and metadata alike. */
ALWAYS_INLINE bool heap_owns(const void *address)
{
    return span_find(address) != NULL;
}

/* The live block that holds any address. Constant time, and safe while other threads work. */
bool heap_find(const void *address, struct heap_block *block);

/* The live block with the lowest start above `address`; NULL gives the first. A walk is linear, and safe
 * while other threads work: it lists every block that stays live throughout. */
bool heap_next(const void *address, struct heap_block *block);

/* Checks the metadata of every span and block. Safe while other threads work. */
bool heap_validate(void);

/* Counts the live blocks by walking them, so that allocating and freeing count nothing. */
struct heap_totals heap_totals(void);

/* Gives back to the OS all that is free, but for the bins and current spans of other live threads. */
void heap_trim(void);

/* Hands this thread's spans on. The thread may go on using the engine, more slowly. */
void heap_thread_exit(void);
