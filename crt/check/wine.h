#pragma once

#include <windows.h>

#include "host/modules.h"

static inline bool running_on_wine(void)
{
    return host_is_wine_builtin(GetModuleHandleW(L"ntdll.dll"));
}
