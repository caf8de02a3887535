/* Large blocks, with every page written, so that the cost of fresh pages counts. */
#include "workloads/blocks.h"
#include "workloads/workload.h"

enum { LARGE_BLOCKS = 8, LARGE_BATCH = 8, LARGE_TURNOVERS = 4 };
enum { GROWING_BUFFERS = 16, FIRST_BUFFER_SIZE = 64, GROWTH_BATCH = 256, GROWTH_STEPS_PER_BUFFER = 64 };

ALWAYS_INLINE void touch_pages(void *block, uint32_t from, uint32_t to)
{
    for (uint32_t offset = from; offset < to; offset += PAGE_BYTES)
        ((volatile char *)block)[offset] = 1;
}

ALWAYS_INLINE void *make_touched(uint32_t size, uint32_t tag)
{
    void *block = allocated(heap.malloc(size), size);
    touch_pages(block, 0, size);
    return stamp(block, size, tag);
}

static void *prepare_large(const struct job *job)
{
    static const struct size_range sizes = {256 * 1024, 16 * 1024 * 1024, true};
    struct pool *pool = fill_pool(new_pool(LARGE_BLOCKS * job->scale, sizes, 0), make_touched);
    churn_pool(pool, (size_t)LARGE_TURNOVERS * pool->count, make_touched, drop_block);
    return pool;
}

static size_t churn_large(void *pool)
{
    return churn_pool(pool, LARGE_BATCH, make_touched, drop_block);
}

/* A buffer grows by half, or is freed and starts again once it passes a limit drawn at random. */
static void grow_buffer(struct pool *pool, uint32_t i, uint32_t limit)
{
    uint32_t size = verify(pool->blocks[i], i);
    if (size > limit) {
        heap.free(pool->blocks[i]);
        pool->blocks[i] = make_block(FIRST_BUFFER_SIZE, i);
        return;
    }
    uint32_t grown = size + size / 2;
    void *block = allocated(heap.realloc(pool->blocks[i], grown), grown);
    verify(block, i);
    touch_pages(block, size, grown);
    pool->blocks[i] = stamp(block, grown, i);
}

static size_t grow_buffers(struct pool *pool, size_t steps)
{
    for (size_t step = 0; step < steps; step++) {
        uint64_t random = next_random(&pool->random);
        grow_buffer(pool, pick_below(random, pool->count), pick_size(&pool->sizes, random));
    }
    return steps;
}

static void *prepare_growth(const struct job *job)
{
    static const struct size_range limits = {64 * 1024, 8 * 1024 * 1024, true};
    struct pool *pool = new_pool(GROWING_BUFFERS * job->scale, limits, 0);
    for (uint32_t i = 0; i < pool->count; i++)
        pool->blocks[i] = make_block(FIRST_BUFFER_SIZE, i);
    grow_buffers(pool, (size_t)GROWTH_STEPS_PER_BUFFER * pool->count);
    return pool;
}

static size_t grow_batch(void *pool)
{
    return grow_buffers(pool, GROWTH_BATCH);
}

const struct workload large_workload = {
    .name = "large",
    .title = "256 KiB to 16 MiB, touched",
    .prepare = prepare_large,
    .batch = churn_large,
    .warm_batches = 24,
    .extra_durations = 2,
};

const struct workload realloc_workload = {
    .name = "realloc",
    .title = "buffers growing by realloc",
    .prepare = prepare_growth,
    .batch = grow_batch,
    .warm_batches = 16,
    .extra_durations = 1,
};
