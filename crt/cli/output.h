/* The command's own lines. Each call writes one line: control characters in it are shown as '?'. */
#pragma once

#include "cli/exit_codes.h"
#include "cli/memory.h"

/* To standard output. */
void print_line(const char *pattern, ...) PRINTF_LIKE(1);

/* To standard error, after "crtheap: ". */
void warn(const char *pattern, ...) PRINTF_LIKE(1);

/* Warns, and returns `code`. */
int fail(enum exit_code code, const char *pattern, ...) PRINTF_LIKE(2);

/* The system's words for GetLastError(), valid until the next call. */
const char *last_error_text(void);
