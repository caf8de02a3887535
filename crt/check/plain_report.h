/* The report for when crtheap.exe is not there to make a better one: modules and offsets, on standard error.
 */
#pragma once

#include <stddef.h>

#include "check/findings.h"

void plain_report_finding(const struct findings_finding *finding);
void plain_report_summary(size_t findings);
