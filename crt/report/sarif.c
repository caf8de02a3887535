/* SARIF 2.1.0. A result's message may hold links and placeholders, so names from the program stay out of it.
 */
#include "check/finding_names.h"
#include "report/formats.h"
#include "report/names.h"
#include "report/stacks.h"
#include "report/wording.h"

#include <string.h>

struct sarif {
    struct writer *writer;
    struct report *report;
    struct table uris; /* from a raw path */
};

/* Writes JSON that ends in a key, then a string as its value. */
static void add_string(struct writer *writer, const char *json, const char *value)
{
    writer_join(writer, json, "\"");
    writer_add_escaped(writer, ESCAPE_JSON, value);
    writer_add(writer, "\"");
}

static void add_number(struct writer *writer, const char *json, uint64_t value)
{
    writer_add(writer, json);
    writer_add_number(writer, value);
}

static const char *uri_of(struct sarif *sarif, const char *path)
{
    void **uri = table_slot(&sarif->report->arena, &sarif->uris, path, strlen(path));
    if (!*uri)
        *uri = path_uri(&sarif->report->arena, path);
    return *uri;
}

/* The members of a location. Without a source file, the artifact is the module. */
static void write_location(struct sarif *sarif, struct site site)
{
    struct writer *writer = sarif->writer;
    const struct module *module = site.frame->module;
    add_string(writer, "\"physicalLocation\":{\"address\":{\"name\":", site.frame->place);
    if (module) {
        add_number(writer, ",\"offsetFromParent\":", site.frame->offset);
        add_string(writer, "},\"artifactLocation\":{\"uri\":",
                   uri_of(sarif, site.symbol->raw_file ? site.symbol->raw_file : module->raw_path));
    }
    if (site.symbol->line > 0)
        add_number(writer, "},\"region\":{\"startLine\":", site.symbol->line);
    writer_add(writer, "}}");
    if (site.symbol->function && !site.symbol->is_guess) {
        add_string(writer, ",\"logicalLocations\":[{\"kind\":\"function\",\"fullyQualifiedName\":",
                   site.symbol->function);
        writer_add(writer, "}]");
    }
}

static void write_stack(struct sarif *sarif, const struct finding *finding, enum stack_role role)
{
    struct writer *writer = sarif->writer;
    const struct stack *stack = finding->stacks[role];
    add_string(writer, "{\"message\":{\"text\":", finding_stack_title(finding, role));
    const char *before = "},\"frames\":[";
    size_t count = stack_shown_frames(stack);
    for (size_t i = 0; i < count; i++) {
        const struct frame *frame = stack->frames[i];
        for (const struct symbol *symbol = frame->symbols; symbol; symbol = symbol->caller) {
            writer_join(writer, before, "\n{\"location\":{");
            write_location(sarif, (struct site){frame, symbol});
            writer_add(writer, "}");
            if (frame->module)
                add_string(writer, ",\"module\":", frame->module->name);
            writer_add(writer, "}");
            before = ",";
        }
    }
    writer_add(writer, "]}");
}

static void write_related_location(struct sarif *sarif, const struct finding *finding, enum stack_role role)
{
    add_string(sarif->writer, "{\"message\":{\"text\":", finding_stack_title(finding, role));
    writer_add(sarif->writer, "},");
    write_location(sarif, stack_site(finding->stacks[role]));
    writer_add(sarif->writer, "}");
}

static void write_for_each_stack(struct sarif *sarif, const char *key, const struct finding *finding,
                                 void (*write)(struct sarif *, const struct finding *, enum stack_role))
{
    writer_join(sarif->writer, ",\n\"", key, "\":[");
    const char *separator = "";
    for (enum stack_role role = 0; role < STACK_ROLES; role++) {
        if (finding->stacks[role]) {
            writer_add(sarif->writer, separator);
            write(sarif, finding, role);
            separator = ",";
        }
    }
    writer_add(sarif->writer, "]");
}

static void write_result(struct sarif *sarif, const struct finding *finding)
{
    struct writer *writer = sarif->writer;
    add_string(writer, "\n{\"ruleId\":", rule_for((enum finding_kind)finding->facts.kind)->id);
    add_number(writer, ",\"ruleIndex\":", finding->facts.kind - FINDING_DIRECT_LEAK);
    add_string(writer, ",\"level\":", finding_is_note(finding) ? "note" : "error");
    add_string(writer, ",\"message\":{\"text\":", finding->headline);
    add_number(writer, "},\"properties\":{\"count\":", finding->facts.count);
    add_number(writer, ",\"bytes\":", finding->facts.bytes);
    add_string(writer, ",\"program\":", finding->process->name);
    writer_add(writer, "}");

    struct site site = finding_site(finding);
    if (site.frame) {
        writer_add(writer, ",\n\"locations\":[{");
        write_location(sarif, site);
        writer_add(writer, "}]");
    }
    if (!finding_is_leak(finding))
        write_for_each_stack(sarif, "relatedLocations", finding, write_related_location);
    write_for_each_stack(sarif, "stacks", finding, write_stack);
    writer_add(writer, "}");
}

static void write_tool(struct writer *writer)
{
    writer_add(writer,
               "\"tool\":{\"driver\":{\"name\":\"crtheap\",\"version\":\"" REPORT_VERSION "\",\"rules\":[");
    for (enum finding_kind kind = FINDING_DIRECT_LEAK; (int)kind <= LAST_KIND; kind++) {
        writer_add(writer, kind == FINDING_DIRECT_LEAK ? "\n" : ",\n");
        add_string(writer, "{\"id\":", rule_for(kind)->id);
        add_string(writer, ",\"shortDescription\":{\"text\":", finding_kind_name(kind));
        add_string(writer, "},\"fullDescription\":{\"text\":", rule_for(kind)->description);
        writer_add(writer, "}}");
    }
    writer_add(writer, "]}}");
}

/* The text names programs and files, so it goes in as an argument, where a brace is no placeholder. */
static void write_notification(struct writer *writer, const char *level, const char *text)
{
    add_string(writer, "\n{\"level\":", level);
    add_string(writer, ",\"message\":{\"text\":\"{0}\",\"arguments\":[", text);
    writer_add(writer, "]}}");
}

static void write_invocation(struct writer *writer, const struct report *report)
{
    writer_join(writer, "\"invocations\":[{\"executionSuccessful\":", report->failure ? "false" : "true",
                ",\"toolExecutionNotifications\":[");
    if (report->failure)
        write_notification(writer, "error", report->failure);
    for (size_t i = 0; i < report->warnings.count; i++) {
        writer_add(writer, i > 0 || report->failure ? "," : "");
        write_notification(writer, "warning", report->warnings.items[i]);
    }
    writer_add(writer, "]}]");
}

void write_sarif(struct writer *writer, struct report *report)
{
    struct sarif sarif = {.writer = writer, .report = report};
    writer_add(writer, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
                       "\"runs\":[{\n");
    write_tool(writer);
    writer_add(writer, ",\n");
    write_invocation(writer, report);
    writer_add(writer, ",\n\"results\":[");
    for (size_t i = 0; i < report->findings.count; i++) {
        writer_add(writer, i > 0 ? "," : "");
        write_result(&sarif, report->findings.items[i]);
    }
    writer_add(writer, "]}]}\n");
}
