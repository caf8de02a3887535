/* Failure, strings, memory and time, for every part of the benchmark. Strings are UTF-8. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/attributes.h"

#define MILLISECONDS_PER_SECOND 1e3
#define MICROSECONDS_PER_SECOND 1e6
#define NANOSECONDS_PER_SECOND 1e9

/* Writes one line to stderr and ends the process with a failing code. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

/* Ends the process without running any heap's clean-up, which no figure includes. */
_Noreturn void exit_at_once(unsigned code);

/* These results come from the program's own runtime heap, and most last as long as the process. */
void *allocate_array(size_t count, size_t size);
char *format_string(const char *format, ...) PRINTF_LIKE(1);
wchar_t *widen(const char *string);
char *narrow(const wchar_t *string);

FILE *open_file(const char *path, const wchar_t *mode);

/* The last component of a path, without its extension. */
char *file_stem(const char *path);

/* Seconds on a clock that all processes share. */
double clock_seconds(void);

/* NULL on Windows. */
const char *wine_version(void);
