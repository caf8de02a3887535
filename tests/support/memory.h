/* Memory and strings for Windows tests. They last until the process ends, and come from the process heap so
 * that the heap under test never sees them. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "base/attributes.h"

void *lasting_zeroed(size_t size);
char *formatted(const char *format, ...) PRINTF_LIKE(1);
char *formatted_list(const char *format, va_list arguments);
wchar_t *to_utf16(const char *utf8);
char *to_utf8(const wchar_t *utf16);
