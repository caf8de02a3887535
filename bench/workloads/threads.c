/* Blocks that pass from one thread to another. */
#include "common/threads.h"
#include "base/atomics.h"
#include "common/memory.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

enum { QUEUE_BLOCKS = 4096, HANDOFF_GROUP = 64, HANDOFF_BATCH = 1 << 14, SPINS_BEFORE_YIELD = 1024 };
enum { INHERITED_BLOCKS = 5000, OPERATIONS_PER_HEIR = 100000 };
enum { TASK_BLOCKS = 1000, TASK_OPERATIONS = 4000, TASK_RESULT_SHARE = 10 };

/* A ring of blocks. Each count is written by one thread, with release, once a group of blocks. */
struct queue {
    _Alignas(CACHE_LINE) atomic_uint produced;
    _Alignas(CACHE_LINE) atomic_uint consumed;
    _Alignas(CACHE_LINE) void **ring;
    uint32_t capacity; /* whole groups */
    struct pool *producer;
};

static void wait_while_equal(const atomic_uint *count, unsigned value)
{
    for (unsigned spins = 1; load_acquire(count) == value; spins++) {
        if (spins % SPINS_BEFORE_YIELD == 0)
            SwitchToThread();
        YieldProcessor();
    }
}

static DWORD WINAPI consume(void *state)
{
    struct queue *queue = state;
    for (uint32_t count = 0;; count += HANDOFF_GROUP) {
        wait_while_equal(&queue->produced, count);
        void **group = queue->ring + count % queue->capacity;
        for (uint32_t i = 0; i < HANDOFF_GROUP; i++)
            drop_block(group[i], count + i);
        store_release(&queue->consumed, count + HANDOFF_GROUP);
    }
    return 0;
}

static size_t produce(void *state)
{
    struct queue *queue = state;
    struct pool *pool = queue->producer;
    uint32_t count = load_relaxed(&queue->produced);
    for (uint32_t end = count + HANDOFF_BATCH; count != end; count += HANDOFF_GROUP) {
        wait_while_equal(&queue->consumed, count - queue->capacity);
        void **group = queue->ring + count % queue->capacity;
        for (uint32_t i = 0; i < HANDOFF_GROUP; i++)
            group[i] = make_block(pick_size(&pool->sizes, next_random(&pool->random)), count + i);
        store_release(&queue->produced, count + HANDOFF_GROUP);
    }
    return HANDOFF_BATCH;
}

static void *prepare_queue(const struct job *job)
{
    static const struct size_range sizes = {8, 256, false};
    struct queue *queue = allocate_table(1, sizeof *queue);
    queue->producer = new_pool(QUEUE_BLOCKS * job->scale, sizes, 0);
    queue->ring = queue->producer->blocks;
    queue->capacity = queue->producer->count;
    CloseHandle(start_thread(consume, queue));
    return queue;
}

static DWORD WINAPI churn_inheritance(void *pool)
{
    churn_pool(pool, OPERATIONS_PER_HEIR, make_block, drop_block);
    return 0;
}

static size_t pass_to_heir(void *pool)
{
    join_thread(start_thread(churn_inheritance, pool));
    return OPERATIONS_PER_HEIR;
}

static void *prepare_inheritance(const struct job *job)
{
    static const struct size_range sizes = {8, 1000, false};
    return fill_pool(new_pool(INHERITED_BLOCKS * job->scale, sizes, job->thread), make_block);
}

static DWORD WINAPI run_task(void *state)
{
    struct pool *pool = fill_pool(state, make_block);
    churn_pool(pool, TASK_OPERATIONS, make_block, drop_block);
    for (uint32_t i = pool->count / TASK_RESULT_SHARE; i < pool->count; i++)
        drop_block(pool->blocks[i], i);
    return 0;
}

/* The task's results outlive its thread. */
static size_t start_and_collect_task(void *state)
{
    struct pool *pool = state;
    join_thread(start_thread(run_task, pool));
    for (uint32_t i = 0; i < pool->count / TASK_RESULT_SHARE; i++)
        drop_block(pool->blocks[i], i);
    return pool->count + TASK_OPERATIONS;
}

static void *prepare_task(const struct job *job)
{
    static const struct size_range sizes = {8, 4096, true};
    return new_pool(TASK_BLOCKS * job->scale, sizes, 0);
}

const struct workload handoff_workload = {
    .name = "handoff",
    .title = "one thread allocates, one frees",
    .prepare = prepare_queue,
    .batch = produce,
    .warm_batches = 16,
};

const struct workload inherit_workload = {
    .name = "inherit",
    .title = "threads inherit each other's blocks",
    .prepare = prepare_inheritance,
    .batch = pass_to_heir,
    .extra_threads = 1,
    .warm_batches = 4,
};

const struct workload short_threads_workload = {
    .name = "short-threads",
    .title = "short-lived threads",
    .prepare = prepare_task,
    .batch = start_and_collect_task,
    .warm_batches = 32,
};
