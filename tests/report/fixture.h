/* The report that a test works on, emptied after each. */
#pragma once

#include "report/samples.h"
#include "support/test.h"

static struct report report;

static inline int release_report(void **state)
{
    (void)state;
    report_release(&report);
    return 0;
}

#define REPORT_TEST(function) cmocka_unit_test_teardown(function, release_report)

/* Ends the process normally, and makes the report. */
static inline void report_on(struct stream *stream, const char *suppressions)
{
    stream_add_end(stream, FINDINGS_SCANNED, 100);
    read_stream(&report, stream);
    finish_report(&report, suppressions);
}

static inline const char *summary(void)
{
    return rendered(&report, write_summary);
}
