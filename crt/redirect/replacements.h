/* Which system functions are replaced in which modules. */
#pragma once

#include "redirect/system.h"

/* What a module of the program gets in place of a system function, or NULL. */
const void *common_replacement(enum system_function function);

/* The same for a module of Windows. */
const void *system_module_replacement(const void *module, enum system_function function);
