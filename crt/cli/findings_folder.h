/* The folder in which checked processes leave their findings. */
#pragma once

#include "report/report.h"

/* A new, empty one among the temporary files. NULL once it has printed the cause. */
char *make_findings_folder(void);

void read_findings_folder(const char *folder, struct report *report);
void remove_findings_folder(const char *folder);
