/* The runtime layer: inside a C runtime, the system heap beneath malloc becomes ours. This alone moves the
 * whole malloc family, however a caller found the function. */
#pragma once

#include "redirect/runtime.h"
#include "redirect/system.h"

/* What this runtime gets in place of a system function; NULL if that is no different from any other module.
 */
const void *runtime_layer_replacement(const struct runtime *runtime, enum system_function function);
