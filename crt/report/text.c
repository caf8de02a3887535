/* The report for people. */
#include "report/formats.h"
#include "report/stacks.h"
#include "report/suppressions.h"
#include "report/wording.h"

#include <string.h>

static void write_symbol(struct writer *writer, const struct frame *frame, const struct symbol *symbol)
{
    if (symbol->function)
        writer_join(writer, symbol->is_guess ? " near " : " ", symbol->function);
    if (symbol->file) {
        writer_join(writer, " ", symbol->file, ":");
        writer_add_number(writer, symbol->line);
    }
    writer_join(writer, " (", frame->place, symbol->caller ? ", inlined)\n" : ")\n");
}

static void write_stack(struct writer *writer, const struct stack *stack)
{
    size_t number = 0;
    size_t count = stack_shown_frames(stack);
    for (size_t i = 0; i < count; i++) {
        for (const struct symbol *symbol = stack->frames[i]->symbols; symbol; symbol = symbol->caller) {
            writer_add(writer, "    #");
            writer_add_number(writer, number++);
            write_symbol(writer, stack->frames[i], symbol);
        }
    }
}

void write_finding(struct writer *writer, const struct report *report, const struct finding *finding)
{
    writer_join(writer, finding->headline, "\n");
    if (report->processes.count > 1) {
        writer_add(writer, "  in process ");
        writer_add_number(writer, finding->process->id);
        writer_join(writer, " (", finding->process->name, ")\n");
    }
    if (!finding_is_leak(finding) && !finding->stacks[STACK_FAULT] &&
        finding->facts.moment == FINDING_AT_EXIT)
        writer_join(writer, "  ", finding_stack_title(finding, STACK_FAULT), "\n");
    for (enum stack_role role = 0; role < STACK_ROLES; role++) {
        if (finding->stacks[role]) {
            writer_join(writer, "  ", finding_stack_title(finding, role), ":\n");
            write_stack(writer, finding->stacks[role]);
        }
    }
}

void write_findings(struct writer *writer, struct report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        writer_add(writer, i == 0 ? "\ncrtheap: " : "crtheap: ");
        write_finding(writer, report, report->findings.items[i]);
        writer_add(writer, "\n");
    }
}

void write_warnings(struct writer *writer, struct report *report)
{
    for (size_t i = 0; i < report->used_suppressions.count; i++) {
        const struct suppression *used = report->used_suppressions.items[i];
        writer_join(writer, "crtheap: leak:", used->pattern, " suppressed ",
                    bytes_in_blocks(&report->arena, used->matches.bytes, used->matches.blocks), "\n");
    }
    for (size_t i = 0; i < report->warnings.count; i++)
        writer_join(writer, "crtheap: warning: ", report->warnings.items[i], "\n");
}

void write_suppressions(struct writer *writer, struct report *report)
{
    struct table written = {0};
    for (size_t i = 0; i < report->findings.count; i++) {
        struct finding *finding = report->findings.items[i];
        const char *pattern = finding_is_leak(finding) ? suppression_for(&report->arena, finding) : NULL;
        if (!pattern)
            continue;
        void **seen = table_slot(&report->arena, &written, pattern, strlen(pattern));
        if (!*seen)
            writer_join(writer, "# ", finding->headline, "\nleak:", pattern, "\n");
        *seen = finding;
    }
    if (written.count > 0)
        writer_add(writer, "\n");
}

static void add_clause(struct writer *writer, const char **separator, const char *text)
{
    writer_join(writer, *separator, text);
    *separator = ", ";
}

static const char *tallied(struct arena *arena, const struct tally *tally, const char *noun)
{
    return arena_print(arena, "%s (%s)", counted(arena, tally->findings, noun),
                       bytes_in_blocks(arena, tally->bytes, tally->blocks));
}

void write_summary(struct writer *writer, struct report *report)
{
    struct arena *arena = &report->arena;
    const char *separator = "crtheap: ";
    if (report->failure)
        add_clause(writer, &separator, report->failure);
    else if (report_count_findings(report) == 0 && report->unscanned == 0)
        add_clause(
            writer, &separator,
            arena_print(arena, "no findings in %s", counted(arena, report->allocations, "allocation")));
    if (report->errors.findings > 0)
        add_clause(writer, &separator, counted(arena, report->errors.findings, "error"));
    if (report->leaks.findings > 0)
        add_clause(writer, &separator, tallied(arena, &report->leaks, "leak"));
    if (report->reachable.findings > 0) {
        add_clause(writer, &separator,
                   bytes_in_blocks(arena, report->reachable.bytes, report->reachable.blocks));
        writer_add(writer, " still reachable");
    }
    if (report->suppressed.findings > 0)
        add_clause(writer, &separator, tallied(arena, &report->suppressed, "suppressed leak"));
    if (report->unscanned > 0) {
        add_clause(writer, &separator,
                   arena_print(arena, "no leak scan in %zu of %zu process%s", report->unscanned,
                               report->processes.count, report->processes.count == 1 ? "" : "es"));
    }
    writer_add(writer, "\n");
}
