/* The forms in which a concluded report is written. */
#pragma once

#include "report/report.h"
#include "report/writer.h"

typedef void report_format(struct writer *writer, struct report *report);

report_format write_findings;

/* What was suppressed or could not be checked. */
report_format write_warnings;

/* A suppressions file that covers the leaks in the report. */
report_format write_suppressions;

/* One line. */
report_format write_summary;

/* SARIF 2.1.0. */
report_format write_sarif;

/* JUnit XML: a failed test for each finding, or one that passes. */
report_format write_junit;

/* A finding's headline and stacks, as write_findings shows them. */
void write_finding(struct writer *writer, const struct report *report, const struct finding *finding);
