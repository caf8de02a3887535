/* The fast layer: a module's imports of malloc and its kin go straight to our heap, past the runtime. A
 * module that is missed is slower, never wrong. Foreign blocks, errno and the new handler stay the runtime's.
 */
#pragma once

#include "redirect/runtime.h"

/* Looks up the runtime's functions, before it is marked as captured. */
void fast_layer_prepare(const struct runtime *runtime);

/* What replaces an export of a captured runtime, or NULL. `name` may be NULL. Takes no lock. */
const void *fast_layer_replacement(const void *address, const char *name);
