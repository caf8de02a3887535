#include "check/check.h"

#include <windows.h>

#include "check/crash.h"
#include "check/ending.h"
#include "check/fail_alloc.h"
#include "check/faults.h"
#include "check/guard_pages.h"
#include "check/hooks.h"
#include "check/images.h"
#include "check/notes.h"
#include "check/output.h"
#include "check/quarantine.h"
#include "check/roots.h"
#include "check/trace.h"
#include "check/unwind.h"
#include "check/wide.h"
#include "options/process.h"
#include "os/os.h"
#include "redirect/watch.h"

_Static_assert((int)OPTIONS_MAX_STACK_DEPTH <= (int)FINDINGS_MAX_FRAMES, "a stack must fit its record");

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

static bool checking;

static void on_allocated(struct debug_block *block, const void *caller)
{
    block->observed[NOTE_ALLOCATION_STACK] = trace_from_caller(caller);
}

static void on_freed(struct debug_block *block, const void *caller)
{
    block->observed[NOTE_FREE_STACK] = trace_from_caller(caller);
    if (likely(block->state == BLOCK_WITHHELD))
        quarantine_add(block);
}

static void on_fault(const struct debug_fault *fault)
{
    faults_report(fault, FINDING_AT_RELEASE);
}

static void on_loaded(const struct host_module *module)
{
    images_add(module->base, module->path);
    hooks_install(module->base);
}

static void on_unloaded(const struct host_module *module)
{
    if (RtlDllShutdownInProgress())
        return; /* the module stays mapped, and its destructors have yet to run */
    images_remove(module->base);
    unwind_forget((uintptr_t)module->base, module->size);
}

static void open_output(const struct options *options)
{
    static wchar_t folder[WIDE_CAPACITY];
    if (options->findings != NULL &&
        MultiByteToWideChar(CP_UTF8, 0, options->findings, -1, folder, WIDE_CAPACITY) == 0)
        output_give_up("the path of the findings folder is too long: ", options->findings);
    output_open(options->findings != NULL ? folder : NULL, options->error_exitcode);
}

void check_start(void)
{
    static struct watcher watcher = {.loaded = on_loaded, .unloaded = on_unloaded};
    static struct debug_observer observer = {.may_allocate = fail_alloc_permits,
                                             .allocated = on_allocated,
                                             .freed = on_freed,
                                             .fault = on_fault,
                                             .is_hidden = guard_pages_is_hidden};
    const struct options *options = process_options();
    checking = options->check;
    if (!checking)
        return;
    if (!quarantine_start(options->quarantine))
        output_give_up("there is no memory for so large a quarantine", "");
    open_output(options);
    /* Low addresses look like small numbers and text, and any such word would keep a leaked block alive. */
    os_reserve_from_the_top();
    ending_start();
    trace_depth = options->stack_depth;
    fail_alloc_start(options->fail_alloc, options->fail_alloc_from);
    guard_pages_start(options->guard_pages);
    crash_start(options->guard_pages != GUARD_PAGES_OFF);
    watch_modules(&watcher);
    observer.place = options->guard_pages != GUARD_PAGES_OFF ? guard_pages_place : NULL;
    debug_observer = &observer;
}

void check_thread_start(void)
{
    if (checking)
        crash_thread_start();
}

void check_thread_exit(void)
{
    if (checking) {
        quarantine_thread_exit();
        trace_thread_exit();
        roots_thread_exit();
    }
}

void check_stop(void)
{
    if (checking)
        ending_finish();
}
