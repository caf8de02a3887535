/* Calls whose cost might depend on how many blocks are live. */
#include "common/basics.h"
#include "common/memory.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

#include <malloc.h>

enum { FREED_AT_ONCE = 500, FREES_PER_BATCH = 20000 };

static const struct size_range block_sizes = {16, 48, false};

struct timed_frees {
    struct pool *pool;
    double seconds;
    size_t frees;
};

static void *prepare_frees(const struct job *job)
{
    struct timed_frees *state = allocate_table(1, sizeof *state);
    state->pool = fill_pool(new_pool(*(const size_t *)job->parameters, block_sizes, 0), make_block);
    return state;
}

/* Checking a run of blocks first brings it into the cache. Only the frees are timed. */
static void replace_run(struct timed_frees *state)
{
    struct pool *pool = state->pool;
    uint32_t first = pick_below(next_random(&pool->random), pool->count - FREED_AT_ONCE);
    uint32_t sizes[FREED_AT_ONCE];
    for (uint32_t i = 0; i < FREED_AT_ONCE; i++)
        sizes[i] = verify(pool->blocks[first + i], first + i);
    double start = clock_seconds();
    for (uint32_t i = 0; i < FREED_AT_ONCE; i++)
        heap.free(pool->blocks[first + i]);
    state->seconds += clock_seconds() - start;
    state->frees += FREED_AT_ONCE;
    for (uint32_t i = 0; i < FREED_AT_ONCE; i++)
        pool->blocks[first + i] = make_block(sizes[i], first + i);
}

static size_t replace_runs(void *state)
{
    for (size_t done = 0; done < FREES_PER_BATCH; done += FREED_AT_ONCE)
        replace_run(state);
    return FREES_PER_BATCH;
}

static double nanoseconds_per_free(void *state)
{
    const struct timed_frees *timed = state;
    return timed->seconds * NANOSECONDS_PER_SECOND / (double)timed->frees;
}

#define FREE_AMONG(count, count_name)                                                          \
    &(const struct workload)                                                                   \
    {                                                                                          \
        .name = "free-among-" #count, .title = "a free among " count_name " live blocks",      \
        .parameters = &(const size_t){count}, .prepare = prepare_frees, .batch = replace_runs, \
        .figure = nanoseconds_per_free                                                         \
    }

/* One pass over every live block, by the export that `visit` is given. */
struct inspection {
    const char *export;
    void (*visit)(void *function, size_t live_blocks);
    size_t live_blocks;
};

struct inspector {
    const struct inspection *inspection;
    void *function;
};

static void walk_heap(void *function, size_t live_blocks)
{
    _HEAPINFO entry = {0};
    size_t used = 0;
    while (((int (*)(_HEAPINFO *))function)(&entry) == _HEAPOK)
        used += entry._useflag == _USEDENTRY;
    if (used < live_blocks)
        fail("_heapwalk saw %zu of %zu blocks", used, live_blocks);
}

static void check_heap(void *function, size_t live_blocks)
{
    if (((int (*)(void))function)() != _HEAPOK)
        fail("_heapchk rejects a sound heap of %zu blocks", live_blocks);
}

static void check_memory(void *function, size_t live_blocks)
{
    if (!((int (*)(void))function)())
        fail("_CrtCheckMemory rejects a sound heap of %zu blocks", live_blocks);
}

static void take_checkpoint(void *function, size_t live_blocks)
{
    enum { BLOCK_TYPES = 5, NORMAL_BLOCK = 1 };
    struct {
        void *newest;
        size_t counts[BLOCK_TYPES], sizes[BLOCK_TYPES], high_water, total;
    } state;
    ((void (*)(void *))function)(&state);
    if (state.counts[NORMAL_BLOCK] < live_blocks)
        fail("_CrtMemCheckpoint counted %zu of %zu blocks", state.counts[NORMAL_BLOCK], live_blocks);
}

static size_t reports;

static int swallow_report(int type, const char *message, int *result)
{
    (void)type;
    (void)message;
    reports++;
    *result = 0;
    return 1;
}

static void dump_leaks(void *function, size_t live_blocks)
{
    ((void *(*)(void *))require_export("_CrtSetReportHook"))((void *)swallow_report);
    reports = 0;
    ((int (*)(void))function)();
    if (reports < live_blocks)
        fail("_CrtDumpMemoryLeaks made %zu reports for %zu blocks", reports, live_blocks);
}

static void *prepare_inspection(const struct job *job)
{
    struct inspector *inspector = allocate_table(1, sizeof *inspector);
    inspector->inspection = job->parameters;
    inspector->function = require_export(inspector->inspection->export);
    fill_pool(new_pool(inspector->inspection->live_blocks, block_sizes, 0), make_block);
    return inspector;
}

static size_t inspect(void *state)
{
    const struct inspector *inspector = state;
    inspector->inspection->visit(inspector->function, inspector->inspection->live_blocks);
    return inspector->inspection->live_blocks;
}

#define INSPECTION(export, visit, count, count_name)                                                   \
    &(const struct workload)                                                                           \
    {                                                                                                  \
        .name = export "-" #count, .title = "`" export "`, for each of " count_name " blocks",         \
        .parameters = &(const struct inspection){export, visit, count}, .prepare = prepare_inspection, \
        .batch = inspect                                                                               \
    }

#define AT_TWO_SIZES(export, visit) \
    INSPECTION(export, visit, 10000, "10,000"), INSPECTION(export, visit, 1000000, "a million")

static const struct workload *const items[] = {
    FREE_AMONG(1000, "1,000"),
    FREE_AMONG(10000000, "10 million"),
    AT_TWO_SIZES("_heapwalk", walk_heap),
    AT_TWO_SIZES("_heapchk", check_heap),
    AT_TWO_SIZES("_CrtCheckMemory", check_memory),
    AT_TWO_SIZES("_CrtMemCheckpoint", take_checkpoint),
    AT_TWO_SIZES("_CrtDumpMemoryLeaks", dump_leaks),
};

const struct workload_list inspection_workloads = {items, COUNT_OF(items)};
