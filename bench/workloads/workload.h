/* A workload is one thing to measure, in a process of its own.
 *
 * Each of its threads prepares and warms up, which is the same work on every heap and is when memory is
 * watched. All then repeat batches against the clock. Batches are alike, so their number does not matter. */
#pragma once

#include <stddef.h>

/* The line that a measuring process prints: this word, the figure, peak working set and peak commit. */
#define RESULT_PREFIX "result "
#define RESULT_NOT_APPLICABLE "not applicable"

struct job {
    const void *parameters; /* the workload's own */
    size_t scale;           /* multiplies the live data */
    const char *trace;      /* the file that a replay reads */
    unsigned thread;        /* counted from 0 */
};

struct workload {
    const char *name;
    const char *title;
    const void *parameters;

    void (*before_load)(void); /* optional; runs before the heap's DLL is loaded */
    void *(*prepare)(const struct job *job);
    size_t (*batch)(void *state);  /* returns the operations done; optional if there is a `figure` */
    double (*figure)(void *state); /* optional; reported in place of nanoseconds per operation */

    unsigned extra_threads;
    unsigned warm_batches;
    unsigned timed_batches;   /* set where batches differ, so that every heap does the same ones */
    unsigned extra_durations; /* where one rare, slow operation would sway a short run */
};

struct workload_list {
    const struct workload *const *items;
    size_t count;
};

extern const struct workload_list suite_workloads, quick_workloads, footprint_workloads,
    thread_count_workloads, redirect_workloads, debug_churn_workloads, export_workloads, inspection_workloads;

/* Replays are left out of the lists, because there is one for each trace. */
extern const struct workload replay_workload;

/* NULL if there is none of that name. */
const struct workload *find_workload(const char *name);
