#include "check/output.h"

#include <string.h>
#include <windows.h>

#include "base/attributes.h"
#include "base/text.h"
#include "check/arena.h"
#include "check/plain_report.h"
#include "check/reporter.h"
#include "check/stream.h"
#include "options/options.h"
#include "os/os.h"

static enum { TO_COMMAND, TO_REPORTER, TO_STANDARD_ERROR } destination;
static uint32_t exit_code_on_findings;
static atomic_size_t printed;
static atomic_bool closed;

/* A fault that has been written once. Only `repeats` changes after it is linked. */
struct known_fault {
    struct findings_finding first;
    atomic_size_t repeats;
    uint32_t next;
};

static _Atomic uint32_t known_faults[1 << 12];

static _Noreturn void end_process(uint32_t exit_code)
{
    for (;;)
        TerminateProcess(GetCurrentProcess(), exit_code);
}

void output_give_up(const char *problem, const char *detail)
{
    const char *parts[] = {"crtheap: ", problem, detail, "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        os_write_error(parts[i], strlen(parts[i]));
    end_process(OPTIONS_EXIT_CODE);
}

static _Noreturn void give_up_on_last_error(const char *problem)
{
    char bytes[sizeof ": Windows error 4294967295"];
    struct text detail = TEXT_IN(bytes);
    text_add(&detail, ": Windows error ");
    text_add_unsigned(&detail, GetLastError());
    output_give_up(problem, bytes);
}

void output_open(const wchar_t *folder, uint32_t error_exit_code)
{
    exit_code_on_findings = error_exit_code;
    if (folder == NULL) {
        destination = reporter_find() ? TO_REPORTER : TO_STANDARD_ERROR;
        if (destination == TO_STANDARD_ERROR)
            return;
        folder = reporter_make_folder();
    }
    if (folder == NULL || !stream_open(folder))
        give_up_on_last_error("cannot create the file for findings");
}

void output_finding(const struct findings_finding *finding)
{
    DWORD last_error = GetLastError();
    if (destination == TO_STANDARD_ERROR) {
        plain_report_finding(finding);
        atomic_fetch_add(&printed, finding->kind != FINDING_FAILED_ON_PURPOSE);
    } else {
        stream_write_finding(finding);
    }
    SetLastError(last_error);
}

static bool same_fault(const struct findings_finding *a, const struct findings_finding *b)
{
    return a->kind == b->kind && a->allocation_stack == b->allocation_stack &&
           a->free_stack == b->free_stack && a->fault_stack == b->fault_stack;
}

/* Two threads may both link the same fault. It is then written twice, and the counts still add up. */
void output_fault(struct findings_finding *fault)
{
    fault->thread_id = GetCurrentThreadId();
    fault->count = 1;
    _Atomic uint32_t *bucket =
        &known_faults[(fault->allocation_stack + fault->free_stack + fault->fault_stack) %
                      COUNT_OF(known_faults)];
    for (uint32_t id = load_acquire(bucket); id != 0;) {
        struct known_fault *known = arena_at(id);
        if (same_fault(&known->first, fault)) {
            atomic_fetch_add(&known->repeats, 1);
            return;
        }
        id = known->next;
    }
    output_finding(fault);

    uint32_t id = arena_alloc(sizeof(struct known_fault));
    if (id == 0)
        return;
    struct known_fault *known = arena_at(id);
    known->first = *fault;
    while (!atomic_compare_exchange_weak(bucket, &known->next, id))
        continue;
}

static void write_repeats(void)
{
    for (size_t bucket = 0; bucket < COUNT_OF(known_faults); bucket++) {
        for (uint32_t id = load_acquire(&known_faults[bucket]); id != 0;) {
            struct known_fault *known = arena_at(id);
            struct findings_finding rest = known->first;
            rest.count = load_relaxed(&known->repeats);
            if (rest.count != 0)
                output_finding(&rest);
            id = known->next;
        }
    }
}

void output_expect_close(void)
{
    if (destination == TO_REPORTER)
        reporter_prepare();
}

static uint32_t run_reporter(void)
{
    uint32_t exit_code;
    if (!reporter_run(&exit_code))
        output_give_up("cannot run crtheap.exe to report the findings", "");
    stream_delete();
    reporter_remove_folder();
    return exit_code;
}

void output_close(const struct findings_end *end)
{
    if (atomic_exchange(&closed, true))
        return;
    write_repeats();
    uint32_t exit_code = 0;
    if (destination == TO_STANDARD_ERROR) {
        plain_report_summary(load_relaxed(&printed));
        exit_code = load_relaxed(&printed) != 0 ? exit_code_on_findings : 0;
    } else {
        stream_close(end);
        exit_code = destination == TO_REPORTER ? run_reporter() : 0;
    }
    if (exit_code != 0)
        end_process(exit_code);
}
