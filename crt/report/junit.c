/* JUnit XML, as Jenkins, GitLab and others read it. */
#include "report/formats.h"
#include "report/stacks.h"
#include "report/wording.h"

#include <string.h>

struct junit {
    struct writer *writer;
    struct report *report;
    const char *program;
    struct table names; /* from a test's name to how many tests have had it */
};

static void add_attribute(struct writer *writer, const char *name, const char *value)
{
    writer_join(writer, " ", name, "=\"");
    writer_add_escaped(writer, ESCAPE_XML, value);
    writer_add(writer, "\"");
}

static void add_count(struct writer *writer, const char *name, uint64_t count)
{
    writer_join(writer, " ", name, "=\"");
    writer_add_number(writer, count);
    writer_add(writer, "\"");
}

static void open_test(struct junit *junit, const char *name)
{
    writer_add(junit->writer, "    <testcase");
    add_attribute(junit->writer, "classname", junit->program);
    add_attribute(junit->writer, "name", name);
    writer_add(junit->writer, " time=\"0\">");
}

/* Free of addresses where it can be, so that a finding keeps its name from run to run. Never the same as
 * another's, because some readers keep only one test of a name. */
static const char *test_name(struct junit *junit, const struct finding *finding)
{
    struct arena *arena = &junit->report->arena;
    const char *name = rule_for((enum finding_kind)finding->facts.kind)->id;
    struct site site = finding_site(finding);
    if (site.frame) {
        bool named = site.symbol->function && !site.symbol->is_guess;
        name = arena_print(arena, "%s in %s", name, named ? site.symbol->function : site.frame->place);
    }
    void **slot = table_slot(arena, &junit->names, name, strlen(name));
    if (!*slot)
        *slot = arena_alloc(arena, sizeof(size_t));
    size_t *uses = *slot;
    return ++*uses == 1 ? name : arena_print(arena, "%s (%zu)", name, *uses);
}

static void write_failed_test(struct junit *junit, const struct finding *finding)
{
    struct writer *writer = junit->writer;
    open_test(junit, test_name(junit, finding));
    writer_add(writer, "<failure");
    add_attribute(writer, "type", rule_for((enum finding_kind)finding->facts.kind)->id);
    add_attribute(writer, "message", finding->headline);
    writer_add(writer, ">");
    writer->escaping = ESCAPE_XML;
    write_finding(writer, junit->report, finding);
    writer->escaping = ESCAPE_NOTHING;
    writer_add(writer, "</failure></testcase>\n");
}

static void write_test_of_the_run(struct junit *junit, const char *verdict, const char *message)
{
    open_test(junit, "heap check");
    if (verdict) {
        writer_join(junit->writer, "<", verdict);
        add_attribute(junit->writer, "message", message);
        writer_add(junit->writer, "/>");
    }
    writer_add(junit->writer, "</testcase>\n");
}

static void write_remarks(struct writer *writer, struct report *report)
{
    writer_add(writer, "    <system-err>");
    writer->escaping = ESCAPE_XML;
    for (size_t i = 0; i < report->findings.count; i++) {
        if (finding_is_note(report->findings.items[i]))
            write_finding(writer, report, report->findings.items[i]);
    }
    write_warnings(writer, report);
    write_summary(writer, report);
    writer->escaping = ESCAPE_NOTHING;
    writer_add(writer, "</system-err>\n");
}

void write_junit(struct writer *writer, struct report *report)
{
    const struct process *first = report->processes.count > 0 ? report->processes.items[0] : NULL;
    struct junit junit = {.writer = writer, .report = report, .program = first ? first->name : "crtheap"};
    uint64_t failures = report_count_findings(report);
    bool skipped = failures == 0 && !report->failure && report->unscanned > 0;
    bool has_test_of_the_run = failures == 0 || report->failure;

    writer_add(writer,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"crtheap\"");
    add_count(writer, "tests", failures + has_test_of_the_run);
    add_count(writer, "failures", failures);
    add_count(writer, "errors", report->failure != NULL);
    add_count(writer, "skipped", skipped);
    writer_add(writer, " time=\"0\">\n");
    if (report->failure)
        write_test_of_the_run(&junit, "error", report->failure);
    else if (has_test_of_the_run)
        write_test_of_the_run(&junit, skipped ? "skipped" : NULL, "a process was not scanned for leaks");
    for (size_t i = 0; i < report->findings.count; i++) {
        if (!finding_is_note(report->findings.items[i]))
            write_failed_test(&junit, report->findings.items[i]);
    }
    write_remarks(writer, report);
    writer_add(writer, "  </testsuite>\n</testsuites>\n");
}
