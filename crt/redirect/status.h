/* Says what is covered, from the import tables as they stand. crtheap_status is the public form. */
#pragma once

#include <stdbool.h>

/* Whether every release runtime DLL that is loaded has been redirected. */
bool status_covers_every_runtime(void);

/* Writes the runtimes, the program's modules that use one, every gap in the cover, and the heap's statistics,
 * to standard error. */
void status_print(void);
