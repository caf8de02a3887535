/* Turns a touched guard page, an unhandled exception and abort() into a last finding. */
#pragma once

#include <stdbool.h>

#include <windows.h>

void crash_start(bool with_guard_pages);

/* Leaves this thread enough stack to report its overflow. */
void crash_thread_start(void);

/* Stands in for SetUnhandledExceptionFilter, so that the program's filter runs first and ours after it. */
LPTOP_LEVEL_EXCEPTION_FILTER WINAPI crash_set_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter);
