/* Threads that the benchmark cannot do without: failing to start one ends the process. */
#pragma once

#include <windows.h>

HANDLE start_thread(LPTHREAD_START_ROUTINE body, void *argument);

/* Also closes the handle. */
void join_thread(HANDLE thread);

/* Holds each of `parties` threads until all have arrived. It serves once. */
struct barrier {
    SRWLOCK lock;
    CONDITION_VARIABLE all_arrived;
    unsigned parties; /* still to arrive; under `lock` */
};

void barrier_wait(struct barrier *barrier);
