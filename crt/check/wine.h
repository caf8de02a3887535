#pragma once

#include <windows.h>

#include "host/modules.h"

/* Asks nothing of the loader, since a thread that the scan has stopped may be inside it. */
static inline bool running_on_wine(void)
{
    const void *kernel = host_module_at((const void *)VirtualQuery);
    return kernel != NULL && host_is_wine_builtin(kernel);
}
