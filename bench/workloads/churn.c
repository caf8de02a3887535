/* A steady number of live blocks, replaced at random, through each family of functions. */
#include "base/bits.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

enum { SHORTEST_BATCH = 1 << 14, LONGEST_BATCH = 1 << 18, CHURN_WARM_BATCHES = 12 };

struct churn {
    size_t live_blocks;
    struct size_range sizes;
};

static struct pool *pool_for(const struct job *job)
{
    const struct churn *churn = job->parameters;
    return new_pool(churn->live_blocks * job->scale, churn->sizes, job->thread);
}

static size_t batch_length(const struct pool *pool)
{
    return min_size(max_size(pool->count, SHORTEST_BATCH), LONGEST_BATCH);
}

static void *prepare_plain(const struct job *job)
{
    return fill_pool(pool_for(job), make_block);
}

static size_t churn_plain(void *pool)
{
    return churn_pool(pool, batch_length(pool), make_block, drop_block);
}

static size_t allocate_and_free(void *state)
{
    struct pool *pool = state;
    uint64_t random = pool->random;
    for (uint32_t i = 0; i < SHORTEST_BATCH; i++)
        drop_block(make_block(pick_size(&pool->sizes, next_random(&random)), i), i);
    pool->random = random;
    return SHORTEST_BATCH;
}

ALWAYS_INLINE void *make_zeroed(uint32_t size, uint32_t tag)
{
    void *block = allocated(heap.calloc(1, size), size);
    if (unlikely(*(stamp_word *)block | *tag_word(block, size / 2) | *tag_word(block, size)))
        fail_check(block);
    return stamp(block, size, tag);
}

static size_t churn_zeroed(void *pool)
{
    return churn_pool(pool, batch_length(pool), make_zeroed, drop_block);
}

ALWAYS_INLINE void *make_aligned(uint32_t size, uint32_t tag)
{
    static const uint16_t alignments[] = {32, 64, 16, 64, 32, 64,  128, 64,
                                          32, 64, 16, 64, 32, 256, 128, 4096};
    size_t alignment = alignments[tag % COUNT_OF(alignments)];
    void *block = heap.alignment_comes_first ? heap.aligned_malloc(alignment, size)
                                             : heap.aligned_malloc(size, alignment);
    if (unlikely((uintptr_t)block & (alignment - 1)))
        fail_check(block);
    return stamp(block, size, tag);
}

ALWAYS_INLINE void drop_aligned(void *block, uint32_t tag)
{
    verify(block, tag);
    heap.aligned_free(block);
}

static void *prepare_aligned(const struct job *job)
{
    return fill_pool(pool_for(job), make_aligned);
}

static size_t churn_aligned(void *pool)
{
    return churn_pool(pool, batch_length(pool), make_aligned, drop_aligned);
}

ALWAYS_INLINE void *make_object(uint32_t size, uint32_t tag)
{
    return stamp(heap.new_object(size), size, tag);
}

ALWAYS_INLINE void drop_object(void *block, uint32_t tag)
{
    heap.delete_sized(block, verify(block, tag));
}

static void *prepare_objects(const struct job *job)
{
    return fill_pool(pool_for(job), make_object);
}

static size_t churn_objects(void *pool)
{
    return churn_pool(pool, batch_length(pool), make_object, drop_object);
}

static const struct churn small_blocks = {4096, {8, 256, false}};

const struct workload pair_workload = {
    .name = "pair",
    .title = "allocate, free at once",
    .parameters = &small_blocks,
    .prepare = prepare_plain,
    .batch = allocate_and_free,
    .warm_batches = CHURN_WARM_BATCHES,
};

const struct workload churn_small_workload = {
    .name = "churn-small",
    .title = "random churn, to 256 B",
    .parameters = &small_blocks,
    .prepare = prepare_plain,
    .batch = churn_plain,
    .warm_batches = CHURN_WARM_BATCHES,
};

const struct workload churn_2_threads_workload = {
    .name = "churn-2-threads",
    .title = "random churn, to 256 B, 2 threads",
    .parameters = &small_blocks,
    .prepare = prepare_plain,
    .batch = churn_plain,
    .extra_threads = 1,
    .warm_batches = CHURN_WARM_BATCHES,
};

const struct workload churn_64_threads_workload = {
    .name = "churn-64-threads",
    .title = "random churn, to 256 B, 64 threads",
    .parameters = &small_blocks,
    .prepare = prepare_plain,
    .batch = churn_plain,
    .extra_threads = 63,
    .warm_batches = 1,
    .extra_durations = 3,
};

const struct workload churn_wide_workload = {
    .name = "churn-wide",
    .title = "random churn, to 64 KiB",
    .parameters = &(struct churn){2048, {8, 64 * 1024, true}},
    .prepare = prepare_plain,
    .batch = churn_plain,
    .warm_batches = CHURN_WARM_BATCHES,
};

/* The heap is still ageing when this ends, so every heap does the same number of batches. */
const struct workload churn_many_workload = {
    .name = "churn-many",
    .title = "churn among 2 million live blocks",
    .parameters = &(struct churn){2000000, {8, 64, false}},
    .prepare = prepare_plain,
    .batch = churn_plain,
    .warm_batches = 1,
    .timed_batches = 3,
};

const struct workload calloc_workload = {
    .name = "calloc",
    .title = "calloc churn",
    .parameters = &(struct churn){4096, {8, 4096, true}},
    .prepare = prepare_plain,
    .batch = churn_zeroed,
    .warm_batches = CHURN_WARM_BATCHES,
};

const struct workload aligned_workload = {
    .name = "aligned",
    .title = "aligned churn",
    .parameters = &(struct churn){4096, {16, 2048, true}},
    .prepare = prepare_aligned,
    .batch = churn_aligned,
    .warm_batches = CHURN_WARM_BATCHES,
};

const struct workload sized_delete_workload = {
    .name = "sized-delete",
    .title = "new and sized delete",
    .parameters = &(struct churn){4096, {8, 512, true}},
    .prepare = prepare_objects,
    .batch = churn_objects,
    .warm_batches = CHURN_WARM_BATCHES,
};
