/* What a heap costs before it has done any real work. */
#include "base/bits.h"
#include "common/basics.h"
#include "common/memory.h"
#include "common/threads.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

enum { FIRST_BLOCK_SIZE = 64, IDLE_THREADS = 32 };

/* The same measure, taken before the heap was loaded. */
static double baseline;

static void *allocate_once(const struct job *job)
{
    (void)job;
    return make_block(FIRST_BLOCK_SIZE, 0);
}

static void note_commit(void)
{
    baseline = committed_bytes();
}

static double added_kibibytes(void *block)
{
    verify(block, 0);
    return (committed_bytes() - baseline) / KIB;
}

static void note_time(void)
{
    baseline = clock_seconds();
}

static void *time_first_block(const struct job *job)
{
    static double microseconds;
    verify(allocate_once(job), 0);
    microseconds = (clock_seconds() - baseline) * MICROSECONDS_PER_SECOND;
    return &microseconds;
}

static double stored_figure(void *figure)
{
    return *(double *)figure;
}

static DWORD WINAPI idle(void *started)
{
    if (heap.malloc)
        verify(allocate_once(NULL), 0);
    barrier_wait(started);
    Sleep(INFINITE);
    return 0;
}

static double commit_per_idle_thread(void)
{
    struct barrier *started = allocate_table(1, sizeof *started);
    started->parties = IDLE_THREADS + 1;
    double before = committed_bytes();
    for (int i = 0; i < IDLE_THREADS; i++)
        CloseHandle(start_thread(idle, started));
    barrier_wait(started);
    return (committed_bytes() - before) / (double)IDLE_THREADS;
}

static void note_bare_threads(void)
{
    baseline = commit_per_idle_thread();
}

static double added_kibibytes_per_thread(void *block)
{
    verify(block, 0);
    return (commit_per_idle_thread() - baseline) / KIB;
}

const struct workload first_block_workload = {
    .name = "first-block",
    .title = "commit to load and allocate once, KiB",
    .before_load = note_commit,
    .prepare = allocate_once,
    .figure = added_kibibytes,
};

const struct workload idle_thread_workload = {
    .name = "idle-thread",
    .title = "commit for each further idle thread, KiB",
    .before_load = note_bare_threads,
    .prepare = allocate_once,
    .figure = added_kibibytes_per_thread,
};

const struct workload load_workload = {
    .name = "load",
    .title = "time to load and allocate once, microseconds",
    .before_load = note_time,
    .prepare = time_first_block,
    .figure = stored_figure,
};
