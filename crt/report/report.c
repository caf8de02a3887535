#include "report/report.h"

#include "report/wording.h"

#include <inttypes.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

void report_warn(struct report *report, char *text)
{
    list_add(&report->arena, &report->warnings, text);
}

/* Faults come first, as they happened. Then direct, indirect and reachable blocks, each largest first. */
static int compare_findings(const void *left_item, const void *right_item)
{
    const struct finding *left = *(void *const *)left_item;
    const struct finding *right = *(void *const *)right_item;
    int order = COMPARE(finding_is_leak(left), finding_is_leak(right));
    if (order == 0 && finding_is_leak(left)) {
        order = COMPARE(left->facts.kind, right->facts.kind);
        if (order == 0)
            order = COMPARE(right->facts.bytes, left->facts.bytes);
    }
    if (order == 0)
        order = COMPARE(left->process->start_time, right->process->start_time);
    return order ? order : COMPARE(left->sequence, right->sequence);
}

static int compare_processes(const void *left_item, const void *right_item)
{
    const struct process *left = *(void *const *)left_item;
    const struct process *right = *(void *const *)right_item;
    return COMPARE(left->start_time, right->start_time);
}

static const char *why_unscanned(const struct process *process)
{
    if (!process->ended)
        return "it was terminated or is still running";
    if (process->end.outcome == FINDINGS_STOPPED)
        return "it did not reach its exit";
    if (process->end.outcome == FINDINGS_SCAN_FAILED)
        return "there was not enough memory for the scan";
    return NULL;
}

static void warn_of(struct report *report, const struct process *process, const char *trouble)
{
    report_warn(report, arena_print(&report->arena, "process %" PRIu32 " (%s) %s", process->id, process->name,
                                    trouble));
}

static void account_for_process(struct report *report, const struct process *process)
{
    report->allocations += process->end.allocations;
    if (process->end.unguarded > 0) {
        warn_of(report, process,
                arena_print(&report->arena, "had too many blocks to guard: %" PRIu32 " got no guard page",
                            process->end.unguarded));
    }
    const char *reason = why_unscanned(process);
    if (reason) {
        report->unscanned++;
        warn_of(report, process, arena_print(&report->arena, "was not scanned for leaks: %s", reason));
    } else if (process->end.allocations == 0) {
        warn_of(report, process,
                "allocated nothing from the checked heap; is its C runtime linked statically?");
    }
}

void report_conclude(struct report *report)
{
    list_sort(&report->findings, compare_findings);
    for (size_t i = 0; i < report->findings.count; i++) {
        struct finding *finding = report->findings.items[i];
        finding->headline = finding_headline(&report->arena, finding);
        if (finding->facts.kind == FINDING_REACHABLE)
            tally_add(&report->reachable, finding);
        else if (finding_is_leak(finding))
            tally_add(&report->leaks, finding);
        else if (!finding_is_note(finding))
            tally_add(&report->errors, finding);
    }

    list_sort(&report->processes, compare_processes);
    for (size_t i = 0; i < report->processes.count; i++)
        account_for_process(report, report->processes.items[i]);
    if (report->processes.count == 0 && !report->failure)
        report->failure = "nothing was checked, because crtheapd.dll never started in the program";
}

void report_release(struct report *report)
{
    arena_release(&report->arena);
    *report = (struct report){0};
}
