#pragma once

#include "options/options.h"

/* A copy of the process's options, made before any import is replaced and never changed. All off until then.
 */
extern struct options redirect_settings;
