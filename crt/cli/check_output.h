/* Where the report of `crtheap check` goes. An int is 0, or an exit code whose cause has been printed. */
#pragma once

#include "cli/commands.h"
#include "report/report.h"

/* Finds out, before a long run, whether the report files could be written. */
int try_report_files(const struct invocation *call);

int write_report_files(const struct options *options, struct report *report);

/* To standard error. */
void print_report(const struct options *options, struct report *report);
