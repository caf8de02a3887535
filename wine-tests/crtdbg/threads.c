/* The list while other threads work on it, are suspended inside it, or are killed there. */
#include "fixture.h"

#include <stdatomic.h>
#include <windows.h>

enum { WORKERS = 4, SLOTS = 256, PATIENCE_MS = 60000 };

/* Shared, so that most blocks are resized and freed by another thread than made them. */
static _Atomic(void *) slots[SLOTS];
static atomic_bool stopping;
static atomic_uint steps;

static void churn_once(unsigned *random)
{
    *random = *random * 1664525 + 1013904223;
    size_t size = 1 + (*random >> 24);
    _Atomic(void *) *slot = &slots[(*random >> 8) % SLOTS];
    void *old = atomic_exchange(slot, malloc(size));
    if (size % 4 == 0)
        old = realloc(old, size + 3);
    free(old);
    atomic_fetch_add(&steps, 1);
}

static DWORD WINAPI churn(void *seed)
{
    for (unsigned random = (unsigned)(uintptr_t)seed; !stopping;)
        churn_once(&random);
    return 0;
}

static DWORD WINAPI look(void *unused)
{
    (void)unused;
    for (_CrtMemState now; !stopping; atomic_fetch_add(&steps, 1))
        _CrtMemCheckpoint(&now);
    return 0;
}

static void await_steps(unsigned count)
{
    for (unsigned start = steps; steps - start < count;)
        SwitchToThread();
}

static HANDLE start(LPTHREAD_START_ROUTINE routine, size_t seed)
{
    stopping = false;
    HANDLE thread = CreateThread(NULL, 0, routine, (void *)seed, 0, NULL);
    await_steps(10);
    return thread;
}

static void join(HANDLE thread)
{
    stopping = true;
    assert_int_equal(WaitForSingleObject(thread, PATIENCE_MS), WAIT_OBJECT_0);
    CloseHandle(thread);
}

static void empty_slots(void)
{
    for (size_t i = 0; i < SLOTS; i++)
        free(atomic_exchange(&slots[i], NULL));
}

static void assert_list_in_order(void)
{
    _CrtMemState now;
    _CrtMemCheckpoint(&now);
    for (const struct _CrtMemBlockHeader *header = now.pBlockHeader; header->next; header = header->next) {
        assert_true(header->request > header->next->request);
        assert_ptr_equal(header->next->prev, header);
    }
}

static void assert_nothing_left_since(const _CrtMemState *before)
{
    _CrtMemState after, difference;
    assert_list_in_order();
    empty_slots();
    _CrtMemCheckpoint(&after);
    assert_false(_CrtMemDifference(&difference, before, &after));
    assert_string_equal(take_reports(), "");
}

static void checks_and_walks_run_while_threads_work(void **state)
{
    (void)state;
    _CrtMemState before;
    _CrtMemCheckpoint(&before);
    HANDLE workers[WORKERS];
    for (size_t i = 0; i < WORKERS; i++)
        workers[i] = start(churn, i);
    int failures = 0;
    for (int round = 0; round < 15; round++) {
        await_steps(5000);
        _HEAPINFO entry = {0};
        for (int i = 0; i < 50; i++)
            failures += _heapwalk(&entry) != _HEAPOK;
        failures += !_CrtCheckMemory();
    }
    for (size_t i = 0; i < WORKERS; i++)
        join(workers[i]);
    assert_int_equal(failures, 0);
    assert_nothing_left_since(&before);
}

static void stop_where_it_is(HANDLE thread)
{
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    SuspendThread(thread);
    GetThreadContext(thread, &context); /* returns once the thread has really stopped */
}

/* A thread that looks holds every lock nearly all the time. */
static void a_suspended_thread_blocks_no_allocation(void **state)
{
    (void)state;
    _CrtMemState before;
    _CrtMemCheckpoint(&before);
    const LPTHREAD_START_ROUTINE routines[] = {churn, look};
    unsigned random = 1;
    for (size_t i = 0; i < ARRAYSIZE(routines); i++) {
        HANDLE thread = start(routines[i], i);
        for (int round = 0; round < 8; round++) {
            stop_where_it_is(thread);
            for (int step = 0; step < 300; step++)
                churn_once(&random);
            ResumeThread(thread);
            await_steps(10);
        }
        join(thread);
    }
    assert_nothing_left_since(&before);
}

/* Last, since a killed thread leaks what it had in hand. */
static void a_killed_threads_locks_are_taken_over(void **state)
{
    (void)state;
    unsigned random = 1;
    for (size_t round = 0; round < 12; round++) {
        HANDLE thread = start(round % 2 ? look : churn, round);
        stop_where_it_is(thread); /* in case Wine would kill it inside a lock of its own */
        TerminateThread(thread, 0);
        join(thread);
        for (int step = 0; step < 300; step++)
            churn_once(&random);
        _CrtMemState now;
        _CrtMemCheckpoint(&now);
        assert_in_range(now.lCounts[_NORMAL_BLOCK], SLOTS / 2, 4 * SLOTS);
    }
    empty_slots();
    assert_string_equal(take_reports(), "");
}

int run_thread_tests(void)
{
    const struct CMUnitTest threads[] = {
        TEST(checks_and_walks_run_while_threads_work),
        TEST(a_suspended_thread_blocks_no_allocation),
        TEST(a_killed_threads_locks_are_taken_over),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
