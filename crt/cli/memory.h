/* Memory and strings for the command. They come from malloc, and running out ends the command with one line.
 * Narrow strings are UTF-8. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "base/attributes.h"

void *allocate_zeroed(size_t count, size_t size);
char *format(const char *pattern, ...) PRINTF_LIKE(1);
char *format_list(const char *pattern, va_list arguments);
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);
