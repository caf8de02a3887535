/* Stops the other threads of the process. A new one may start, unless the caller holds the loader's lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <windows.h>

struct stopped_thread {
    HANDLE handle;
    const NT_TIB *tib;
};

struct stopped_threads {
    struct stopped_thread *threads;
    size_t count;
    size_t capacity;
};

/* False if some thread may still run. Either way, threads_resume must follow. */
bool threads_stop(struct stopped_threads *stopped);
void threads_resume(struct stopped_threads *stopped);
