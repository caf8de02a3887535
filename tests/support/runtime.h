/* Tells Wine's C runtime from Microsoft's. Paths cannot: Wine reports the same one for both. */
#pragma once

#include <stdbool.h>

/* Whether CTest meant this run, and the programs it starts, for Microsoft's runtime. */
bool on_microsoft_runtime(void);

/* Loads ucrtbase.dll, vcruntime140.dll or msvcp140.dll, and fails unless it is from the runtime meant. */
void assert_expected_runtime(const char *dll);

/* Whether a test may expect this runtime DLL. Wine has them all; Windows, those that were installed. */
bool has_runtime(const char *dll);
