#include "check/ending.h"

#include <windows.h>

#include "base/atomics.h"
#include "check/census.h"
#include "check/guard_pages.h"
#include "check/output.h"
#include "check/roots.h"
#include "check/threads.h"
#include "debug/observer.h"
#include "host/modules.h"
#include "options/process.h"

enum phase { RUNNING, EXITING, OVER };

static _Atomic enum phase phase;
static _Atomic DWORD stopping_thread;

/* These belong to the thread that left RUNNING. */
static struct scan_result last_scan;
static bool scanned;
static size_t requests_at_scan;
static uint64_t scan_microseconds;

/* A runtime that started before this DLL ends after it, and so never does if findings change the exit code.
 */
static int (*flush_earlier_runtime)(void);

void ending_start(void)
{
    void *runtime = host_runtime_of(GetModuleHandleW(NULL));
    if (runtime == NULL || process_options()->findings != NULL)
        return;
    intptr_t (*get_heap)(void) = (intptr_t (*)(void))host_own_export(runtime, "_get_heap_handle");
    if (get_heap != NULL && get_heap() != 0)
        flush_earlier_runtime = (int (*)(void))host_own_export(runtime, "_flushall");
}

static uint64_t microseconds(void)
{
    const uint64_t per_second = 1000000;
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)now.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * per_second + ticks % rate * per_second / rate;
}

static size_t requests_so_far(void)
{
    return debug_next_request() - 1;
}

static void scan(const struct exit_entry *entry)
{
    if (process_options()->leaks == LEAKS_NONE)
        return;
    uint64_t start = microseconds();
    last_scan = roots_scan(entry);
    scan_microseconds += microseconds() - start;
    scanned = true;
    requests_at_scan = requests_so_far();
}

/* A thread that is reporting a crash will end the process, and must not be cut short. */
static void yield_to_stopping_thread(void)
{
    DWORD thread = atomic_load(&stopping_thread);
    if (thread != 0 && thread != GetCurrentThreadId())
        Sleep(INFINITE);
}

void ending_begin(const struct exit_entry *entry)
{
    yield_to_stopping_thread();
    enum phase expected = RUNNING;
    if (!atomic_compare_exchange_strong(&phase, &expected, EXITING))
        return;
    scan(entry);
    output_expect_close();
}

static struct findings_end summary(enum findings_outcome outcome)
{
    return (struct findings_end){.outcome = outcome,
                                 .unguarded = guard_pages_refusals(),
                                 .allocations = requests_so_far(),
                                 .scan_microseconds = scan_microseconds};
}

static void close_with(enum findings_outcome outcome, enum census_scope scope)
{
    struct findings_end end = summary(outcome);
    census_take(scope, &end);
    output_close(&end);
}

/* A block leaks if nothing pointed to it when the exit began, and no DLL has freed it since. Blocks made
 * after that need a second scan, which is sound only if no thread was killed with one in its registers. */
void ending_finish(void)
{
    if (atomic_exchange(&phase, OVER) == OVER)
        return;
    if (flush_earlier_runtime != NULL)
        flush_earlier_runtime();
    if (!scanned || (last_scan.complete && last_scan.alone && requests_at_scan != requests_so_far())) {
        struct exit_entry here = {.stack_pointer = __builtin_frame_address(0)};
        scan(&here);
    }
    if (!scanned)
        close_with(FINDINGS_NOT_SCANNED, CENSUS_DAMAGE_ONLY);
    else if (!last_scan.complete)
        close_with(FINDINGS_SCAN_FAILED, CENSUS_DAMAGE_ONLY);
    else
        close_with(FINDINGS_SCANNED,
                   process_options()->leaks == LEAKS_ALL ? CENSUS_ALL_BLOCKS : CENSUS_LEAKS);
}

void ending_stop(struct findings_finding *cause)
{
    DWORD none = 0;
    if (!atomic_compare_exchange_strong(&stopping_thread, &none, GetCurrentThreadId())) {
        yield_to_stopping_thread();
        return;
    }
    output_fault(cause);
    if (atomic_exchange(&phase, OVER) == OVER)
        return;
    struct findings_end end = summary(FINDINGS_STOPPED);
    struct stopped_threads others;
    if (threads_stop(&others))
        census_take(CENSUS_DAMAGE_ONLY, &end);
    threads_resume(&others);
    output_close(&end);
}
