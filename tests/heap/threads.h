/* Threads that end as the DLL's do, by telling the engine. */
#pragma once

#include <pthread.h>

#include "heap/heap.h"
#include "model.h"

struct test_thread {
    pthread_t handle;
    void (*body)(void *);
    void *argument;
};

static inline void *test_thread_main(void *self)
{
    const struct test_thread *thread = self;
    thread->body(thread->argument);
    heap_thread_exit();
    return NULL;
}

static inline void start_thread(struct test_thread *thread, void (*body)(void *), void *argument)
{
    thread->body = body;
    thread->argument = argument;
    EXPECT(pthread_create(&thread->handle, NULL, test_thread_main, thread) == 0);
}

static inline void join_thread(const struct test_thread *thread)
{
    EXPECT(pthread_join(thread->handle, NULL) == 0);
}

static inline void run_thread(void (*body)(void *), void *argument)
{
    struct test_thread thread;
    start_thread(&thread, body, argument);
    join_thread(&thread);
}
