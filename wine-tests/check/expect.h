/* Assertions on the text report of `crtheap check`. */
#pragma once

#include "support/process.h"
#include "support/test.h"

enum { FOUND_SOMETHING = 23 };

/* The text of the one finding whose first line starts with `headline`. */
const char *finding(struct run run, const char *headline);

/* In the stack under `title`, a frame names the line of `source` that holds "@<mark>". */
void assert_in_stack(const char *finding, const char *title, const char *source, const char *mark);

/* The same, and no other line of that source comes before it. */
void assert_stack_starts(const char *finding, const char *title, const char *source, const char *mark);

void assert_no_findings(struct run run, uint32_t exit_code);
