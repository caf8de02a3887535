/* Takes any bytes as a findings file and as a suppressions file, and writes the report in every format. */
#include "base/attributes.h"
#include "report/names.h"
#include "report/samples.h"
#include "report/suppressions.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Every line must be printable already. */
static bool demand_printable(void *arena, const char *bytes, size_t size)
{
    char *text = arena_copy(arena, bytes, size);
    for (char *end = strchr(text, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    if (strlen(name_printable(arena, text)) != size)
        abort();
    return true;
}

static void write_everything(struct report *report)
{
    report_format *const formats[] = {write_findings, write_warnings, write_suppressions,
                                      write_summary,  write_sarif,    write_junit};
    struct writer writer = {.sink = demand_printable, .context = &report->arena};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        formats[i](&writer, report);
    writer_flush(&writer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct report report = {0};
    struct list suppressions = {0};
    const char *error = suppressions_parse(&report.arena, &suppressions, "a.supp", (const char *)bytes, size);
    if (error)
        demand_printable(&report.arena, error, strlen(error));
    if (suppressions.count > 0) {
        struct stream stream = sample_process(1);
        for (uint32_t stack = IN_PARSE; stack <= IN_NO_MODULE; stack++)
            stream_add_leak(&stream, stack % 2 ? FINDING_DIRECT_LEAK : FINDING_INDIRECT_LEAK, stack, 1);
        read_stream(&report, &stream);
    }
    report_read(&report, "a.findings", bytes, size);
    report_symbolize(&report, sample_symbols);
    report_suppress(&report, &suppressions);
    report_conclude(&report);
    write_everything(&report);
    report_release(&report);
    return 0;
}
