/* One workload on one heap, in this process. */
#include "common/basics.h"
#include "common/memory.h"
#include "common/threads.h"
#include "modes/modes.h"
#include "workloads/heap_under_test.h"
#include "workloads/workload.h"

#include <math.h>
#include <stdlib.h>

/* Thread 0 writes `peaks` and `started_at` between the two barriers. */
struct session {
    const struct workload *workload;
    double duration;
    struct barrier warmed, released;
    struct memory_peaks peaks;
    double started_at;
};

struct worker {
    struct session *session;
    struct job job;
    HANDLE thread;
    void *state;
    double operations, ended_at;
};

static void run_timed_batches(struct worker *worker)
{
    const struct session *session = worker->session;
    const struct workload *workload = session->workload;
    double operations = 0;
    double now = 0;
    unsigned batches = 0;
    do {
        operations += (double)workload->batch(worker->state);
        now = clock_seconds();
    } while (workload->timed_batches ? ++batches < workload->timed_batches
                                     : now < session->started_at + session->duration);
    worker->operations = operations;
    worker->ended_at = now;
}

static DWORD WINAPI work(void *argument)
{
    struct worker *worker = argument;
    struct session *session = worker->session;
    const struct workload *workload = session->workload;
    worker->state = workload->prepare(&worker->job);
    for (unsigned i = 0; i < workload->warm_batches; i++)
        workload->batch(worker->state);

    barrier_wait(&session->warmed);
    if (worker->job.thread == 0) {
        session->peaks = stop_watching_memory();
        session->started_at = clock_seconds();
    }
    barrier_wait(&session->released);
    if (workload->batch)
        run_timed_batches(worker);
    return 0;
}

static double nanoseconds_per_operation(const struct worker *workers, unsigned count)
{
    double operations = 0;
    double ended_at = 0;
    for (unsigned i = 0; i < count; i++) {
        operations += workers[i].operations;
        ended_at = fmax(ended_at, workers[i].ended_at);
    }
    return (ended_at - workers->session->started_at) * NANOSECONDS_PER_SECOND / operations;
}

static double run_workers(struct session *session, const struct options *options)
{
    const struct workload *workload = session->workload;
    unsigned count = 1 + workload->extra_threads;
    session->warmed.parties = session->released.parties = count;
    struct worker *workers = allocate_table(count, sizeof *workers);
    for (unsigned i = 0; i < count; i++) {
        workers[i].session = session;
        workers[i].job = (struct job){workload->parameters, options->scale, options->traces.items[0], i};
        if (i > 0)
            workers[i].thread = start_thread(work, &workers[i]);
    }
    work(workers);
    for (unsigned i = 1; i < count; i++)
        join_thread(workers[i].thread);
    return workload->figure ? workload->figure(workers->state) : nanoseconds_per_operation(workers, count);
}

void run_measure(const struct options *options)
{
    if (options->operands.count != 2)
        fail("measure takes a workload and a DLL");
    const struct workload *workload = find_workload(options->operands.items[0]);
    if (!workload)
        fail("there is no workload called %s", options->operands.items[0]);
    struct session session = {
        .workload = workload,
        .duration = (double)options->milliseconds * (1 + workload->extra_durations) / MILLISECONDS_PER_SECOND,
    };

    /* Some heaps import the runtime. Loading it for all keeps it from counting against them. */
    LoadLibraryA(RUNTIME_HEAP);
    if (workload->batch)
        start_watching_memory();
    if (workload->before_load)
        workload->before_load();
    load_heap(options->operands.items[1]);

    double figure = run_workers(&session, options);
    printf(RESULT_PREFIX "%.3f %.0f %.0f\n", figure, session.peaks.working_set, session.peaks.commit);
    exit_at_once(EXIT_SUCCESS);
}
