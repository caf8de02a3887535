/* Random choices and checked blocks, cheap enough to leave the heap as most of what is timed. */
#pragma once

#include "base/attributes.h"
#include "workloads/heap_under_test.h"

#include <stdint.h>

enum { PAGE_BYTES = 4096, SIZE_CHOICES = 1024, RANDOM_BITS = 32 };

/* Knuth's 64-bit linear congruential generator. Its low bits are weak, and are not used. */
ALWAYS_INLINE uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state;
}

ALWAYS_INLINE uint32_t pick_below(uint64_t random, uint32_t limit)
{
    return (uint32_t)((random >> RANDOM_BITS) * limit >> RANDOM_BITS);
}

struct size_range {
    uint32_t smallest, largest;
    bool logarithmic; /* each doubling is equally likely, in place of each size */
};

struct size_table {
    uint32_t sizes[SIZE_CHOICES];
};

void fill_size_table(struct size_table *table, struct size_range range);

/* Takes other bits than pick_below does, so one random number serves both. */
ALWAYS_INLINE uint32_t pick_size(const struct size_table *table, uint64_t random)
{
    return table->sizes[(uint32_t)random / (UINT32_MAX / SIZE_CHOICES + 1)];
}

_Noreturn COLD void fail_allocation(size_t size);
_Noreturn COLD void fail_check(const void *block);

/* A stamped block starts with its size and ends with a tag, so it takes at least two words. */
typedef volatile uint32_t __attribute__((aligned(1), may_alias)) stamp_word;

ALWAYS_INLINE stamp_word *tag_word(void *block, uint32_t size)
{
    return (stamp_word *)((char *)block + size) - 1;
}

ALWAYS_INLINE void *allocated(void *block, size_t size)
{
    if (unlikely(!block))
        fail_allocation(size);
    return block;
}

ALWAYS_INLINE void *stamp(void *block, uint32_t size, uint32_t tag)
{
    *(stamp_word *)allocated(block, size) = size;
    *tag_word(block, size) = tag;
    return block;
}

/* Returns the block's size. */
ALWAYS_INLINE uint32_t verify(void *block, uint32_t tag)
{
    uint32_t size = *(stamp_word *)block;
    if (unlikely(*tag_word(block, size) != tag))
        fail_check(block);
    return size;
}

ALWAYS_INLINE void *make_block(uint32_t size, uint32_t tag)
{
    return stamp(heap.malloc(size), size, tag);
}

ALWAYS_INLINE void drop_block(void *block, uint32_t tag)
{
    verify(block, tag);
    heap.free(block);
}

/* Live blocks, each tagged with its index, and what is needed to replace them at random. */
struct pool {
    void **blocks;
    uint32_t count;
    uint64_t random;
    struct size_table sizes;
};

/* The blocks are left null. */
struct pool *new_pool(size_t count, struct size_range range, unsigned seed);

/* How a pool gets and gives up its blocks. Passed as constants, these are inlined. */
typedef void *block_maker(uint32_t size, uint32_t tag);
typedef void block_dropper(void *block, uint32_t tag);

ALWAYS_INLINE struct pool *fill_pool(struct pool *pool, block_maker *make)
{
    for (uint32_t i = 0; i < pool->count; i++)
        pool->blocks[i] = make(pick_size(&pool->sizes, next_random(&pool->random)), i);
    return pool;
}

/* Frees a random block and allocates another in its place, `operations` times. */
ALWAYS_INLINE size_t churn_pool(struct pool *pool, size_t operations, block_maker *make, block_dropper *drop)
{
    void **blocks = pool->blocks;
    uint32_t count = pool->count;
    uint64_t random = pool->random;
    for (size_t left = operations; left > 0; left--) {
        uint32_t i = pick_below(next_random(&random), count);
        drop(blocks[i], i);
        blocks[i] = make(pick_size(&pool->sizes, random), i);
    }
    pool->random = random;
    return operations;
}
