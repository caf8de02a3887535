#include "check/crash.h"

#include <signal.h>

#include "base/atomics.h"
#include "base/bits.h"
#include "check/ending.h"
#include "check/faults.h"
#include "check/guard_pages.h"
#include "check/teb.h"
#include "check/trace.h"
#include "check/wine.h"
#include "host/modules.h"
#include "os/os.h"

enum { ABORT_EXIT_CODE = 3, REPORTING_STACK = 32 * KIB, SMALLEST_SPARED_STACK = 16 * REPORTING_STACK };

static _Atomic LPTOP_LEVEL_EXCEPTION_FILTER programs_filter;

static struct findings_finding describe(const EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    struct findings_finding finding = {.kind = FINDING_CRASH,
                                       .moment = FINDING_AT_ACCESS,
                                       .fault_stack = trace_from_context(exception->ContextRecord),
                                       .detail = record->ExceptionCode};
    if (record->ExceptionCode == EXCEPTION_ACCESS_VIOLATION && record->NumberParameters >= 2) {
        ULONG_PTR operation = record->ExceptionInformation[0];
        finding.access = operation == EXCEPTION_READ_FAULT    ? FINDING_ACCESS_READ
                         : operation == EXCEPTION_WRITE_FAULT ? FINDING_ACCESS_WRITE
                                                              : FINDING_ACCESS_EXECUTE;
        finding.address = record->ExceptionInformation[1];
    }
    return finding;
}

static LONG stop(struct findings_finding *finding, const EXCEPTION_POINTERS *exception)
{
    ending_stop(finding);
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* Runs before any handler of the program, which must not get to hide the fault. */
static LONG WINAPI catch_guard_page(EXCEPTION_POINTERS *exception)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    if (record->ExceptionCode != EXCEPTION_ACCESS_VIOLATION || record->NumberParameters < 2)
        return EXCEPTION_CONTINUE_SEARCH;
    const struct debug_block *block = guard_pages_reveal((const void *)record->ExceptionInformation[1]);
    if (block == NULL)
        return EXCEPTION_CONTINUE_SEARCH;
    struct findings_finding finding = describe(exception);
    faults_describe_block(&finding, block);
    finding.detail = 0;
    if (block->state != BLOCK_LIVE)
        finding.kind = FINDING_USE_AFTER_FREE;
    else
        finding.kind = finding.address < finding.block ? FINDING_UNDERRUN : FINDING_OVERRUN;
    return stop(&finding, exception);
}

static LONG WINAPI catch_unhandled(EXCEPTION_POINTERS *exception)
{
    struct findings_finding finding = describe(exception);
    LPTOP_LEVEL_EXCEPTION_FILTER filter = atomic_load(&programs_filter);
    if (filter != NULL && filter(exception) == EXCEPTION_CONTINUE_EXECUTION)
        return EXCEPTION_CONTINUE_EXECUTION;
    return stop(&finding, exception);
}

static void catch_abort(int signal_number)
{
    (void)signal_number;
    ending_stop(&(struct findings_finding){.kind = FINDING_ABORT,
                                           .moment = FINDING_AT_ACCESS,
                                           .fault_stack = trace_from_caller(__builtin_return_address(0))});
    ExitProcess(ABORT_EXIT_CODE);
}

/* abort() ends in a fast fail, which no exception filter sees. A handler of the program's replaces ours. */
static void watch_for_abort(HMODULE runtime)
{
    typedef void (*handler)(int);
    typedef handler (*signal_function)(int, handler);
    signal_function set_handler = (signal_function)host_own_export(runtime, "signal");
    handler previous = set_handler != NULL ? set_handler(SIGABRT, catch_abort) : SIG_DFL;
    if (previous != SIG_DFL)
        set_handler(SIGABRT, previous);
}

/* Every compiler's start-up code comes here before main, and after the runtime has started. */
LPTOP_LEVEL_EXCEPTION_FILTER WINAPI crash_set_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter)
{
    static atomic_bool watching;
    HMODULE program = GetModuleHandleW(NULL);
    if (host_module_at(__builtin_return_address(0)) == program && host_runtime_of(program) != NULL &&
        !atomic_exchange(&watching, true))
        watch_for_abort(host_runtime_of(program));
    return atomic_exchange(&programs_filter, filter);
}

void crash_thread_start(void)
{
    const NT_TIB *tib = current_tib();
    char *lowest = tib->StackLimit;
    if ((size_t)((char *)tib->StackBase - (const char *)tib_stack_allocation(tib)) < SMALLEST_SPARED_STACK)
        return;
    SetThreadStackGuarantee(&(ULONG){REPORTING_STACK});
    /* Wine commits a whole stack at once, and leaves its guard page at the very end whatever is guaranteed.
     */
    if (running_on_wine() && lowest + REPORTING_STACK < (char *)__builtin_frame_address(0))
        VirtualProtect(lowest + REPORTING_STACK - 2 * (size_t)OS_PAGE, OS_PAGE, PAGE_READWRITE | PAGE_GUARD,
                       &(DWORD){0});
}

void crash_start(bool with_guard_pages)
{
    atomic_store(&programs_filter, SetUnhandledExceptionFilter(catch_unhandled));
    if (with_guard_pages)
        AddVectoredExceptionHandler(TRUE, catch_guard_page);
    crash_thread_start();
}
