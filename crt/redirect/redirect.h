/* Puts the whole process on this DLL's heap, by import-table writes alone, and never undoes it.
 *
 * runtime_layer.h makes that complete, fast_layer.h makes it fast, and guard_layer.h keeps our blocks away
 * from the system heap. This is what the DLL's entry point calls; the public functions are in crtheap.h. */
#pragma once

#include <stdbool.h>

/* Redirects the process if its program was started, patched or linked for that. */
void redirect_attach(void);

/* Prints the statistics, if the options ask for them. */
void redirect_detach(void);

bool redirect_is_on(void);

/* The function of this name in the other heap DLL, if that one is redirecting the process; else NULL. */
const void *redirect_rival_export(const char *name);
