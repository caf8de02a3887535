/* Demand that is not uniform: in how long blocks live, in their sizes, and in how many there are. */
#include "base/bits.h"
#include "common/basics.h"
#include "common/memory.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

/* Of every 100 blocks, 90 soon die, 9 live for thousands of operations and 1 for a million. */
enum { GENERATIONS = 3, LIFETIME_ROUNDS = 160 };

static const struct {
    size_t live_blocks, operations_per_round;
} generations[GENERATIONS] = {{16, 90}, {2048, 9}, {10000, 1}};

static void *prepare_generations(const struct job *job)
{
    static const struct size_range sizes = {8, 1024, true};
    struct pool **pools = allocate_table(GENERATIONS, sizeof(struct pool *));
    for (unsigned i = 0; i < GENERATIONS; i++)
        pools[i] = fill_pool(new_pool(generations[i].live_blocks * job->scale, sizes, i), make_block);
    return pools;
}

static size_t churn_generations(void *state)
{
    struct pool **pools = state;
    size_t operations = 0;
    for (unsigned round = 0; round < LIFETIME_ROUNDS; round++)
        for (unsigned i = 0; i < GENERATIONS; i++)
            operations += churn_pool(pools[i], generations[i].operations_per_round, make_block, drop_block);
    return operations;
}

/* Each phase replaces about 95% of the blocks with others from its own range of sizes. */
enum { SHIFTING_BLOCKS = 10000, TURNOVERS_PER_PHASE = 3 };

static const struct size_range phases[] = {
    {8, 48, false}, {512, 1024, false}, {64, 160, false}, {1024, 4096, false}, {160, 512, false},
};

struct shifting {
    struct pool *pool;
    struct size_table sizes[COUNT_OF(phases)];
};

static void *prepare_phases(const struct job *job)
{
    struct shifting *shifting = allocate_table(1, sizeof *shifting);
    shifting->pool = fill_pool(new_pool(SHIFTING_BLOCKS * job->scale, phases[0], 0), make_block);
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        fill_size_table(&shifting->sizes[i], phases[i]);
    return shifting;
}

static size_t churn_through_phases(void *state)
{
    struct shifting *shifting = state;
    struct pool *pool = shifting->pool;
    size_t operations = 0;
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        pool->sizes = shifting->sizes[i];
        operations += churn_pool(pool, (size_t)TURNOVERS_PER_PHASE * pool->count, make_block, drop_block);
    }
    return operations;
}

/* Waves of allocation, churn and freeing, with each call timed by the processor's counter. */
enum { WAVE_BLOCKS = 20000, TICKS_PER_BIN = 4, LATENCY_BINS = 1 << 16, CALLS_PER_SLOW_CALL = 1000 };

static uint32_t *calls_by_latency; /* the last bin also holds all that are slower */

struct waves {
    struct pool *pool;
    double start_seconds;
    uint64_t start_ticks;
};

/* The fences keep the cache misses of the code around a call out of its time. */
ALWAYS_INLINE uint64_t read_ticks(void)
{
    __builtin_ia32_lfence();
    uint64_t ticks = __builtin_ia32_rdtsc();
    __builtin_ia32_lfence();
    return ticks;
}

ALWAYS_INLINE void count_call(uint64_t start)
{
    calls_by_latency[min_size((size_t)((read_ticks() - start) / TICKS_PER_BIN), LATENCY_BINS - 1)]++;
}

ALWAYS_INLINE void *make_timed(uint32_t size, uint32_t tag)
{
    uint64_t start = read_ticks();
    void *block = heap.malloc(size);
    count_call(start);
    return stamp(block, size, tag);
}

ALWAYS_INLINE void drop_timed(void *block, uint32_t tag)
{
    verify(block, tag);
    uint64_t start = read_ticks();
    heap.free(block);
    count_call(start);
}

static size_t run_wave(void *state)
{
    struct pool *pool = fill_pool(((struct waves *)state)->pool, make_timed);
    churn_pool(pool, pool->count, make_timed, drop_timed);
    for (uint32_t i = 0; i < pool->count; i++)
        drop_timed(pool->blocks[i], i);
    return 2 * (size_t)pool->count;
}

static void *prepare_waves(const struct job *job)
{
    static const struct size_range sizes = {8, 4096, true};
    struct waves *waves = allocate_table(1, sizeof *waves);
    *waves = (struct waves){new_pool(WAVE_BLOCKS * job->scale, sizes, 0), clock_seconds(), read_ticks()};
    calls_by_latency = allocate_table(LATENCY_BINS, sizeof *calls_by_latency);
    run_wave(waves);
    run_wave(waves);
    for (size_t bin = 0; bin < LATENCY_BINS; bin++)
        calls_by_latency[bin] = 0;
    return waves;
}

static double tail_latency(void *state)
{
    const struct waves *waves = state;
    double tick = (clock_seconds() - waves->start_seconds) / (double)(read_ticks() - waves->start_ticks);
    size_t calls = 0;
    for (size_t bin = 0; bin < LATENCY_BINS; bin++)
        calls += calls_by_latency[bin];
    size_t bin = LATENCY_BINS;
    for (size_t slower = 0; slower <= calls / CALLS_PER_SLOW_CALL;)
        slower += calls_by_latency[--bin];
    return (double)((bin + 1) * TICKS_PER_BIN) * tick * NANOSECONDS_PER_SECOND;
}

const struct workload lifetimes_workload = {
    .name = "lifetimes",
    .title = "mixed lifetimes",
    .prepare = prepare_generations,
    .batch = churn_generations,
    .warm_batches = 16,
    .timed_batches = 128,
};

const struct workload shifting_workload = {
    .name = "shifting",
    .title = "shifting size mixes",
    .prepare = prepare_phases,
    .batch = churn_through_phases,
    .warm_batches = 2,
};

const struct workload latency_workload = {
    .name = "latency",
    .title = "99.9th percentile of one call",
    .prepare = prepare_waves,
    .batch = run_wave,
    .figure = tail_latency,
};
