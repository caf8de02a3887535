/* Tells a heap DLL whether the program asked it to redirect the process: by being started by the command, by
 * being patched, or by being linked for it. A DLL that is merely loaded was not asked.
 *
 * The first call is made while the process attaches. It gives an injected program its own headers back. */
#pragma once

#include <stdbool.h>

bool pe_startup_requested(void);

/* The options that were injected or patched in with this DLL, else "". */
const char *pe_startup_options(void);
