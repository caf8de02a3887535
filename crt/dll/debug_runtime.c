/* Gives crt/debug the functions of the C runtimes, which crt/host can find and it cannot. */
#include "debug/runtime.h"

#include <windows.h>

#include "base/atomics.h"
#include "host/modules.h"

static void *function_of(HMODULE module, const char *name)
{
    DWORD last_error = GetLastError();
    void *function = module ? (void *)GetProcAddress(module, name) : NULL;
    SetLastError(last_error);
    return function;
}

/* Never unloaded. Threads that race here get the same module. */
static HMODULE universal_runtime(void)
{
    static _Atomic(HMODULE) loaded;
    if (!load_acquire(&loaded)) {
        DWORD last_error = GetLastError();
        store_release(&loaded, LoadLibraryW(L"ucrtbase.dll"));
        SetLastError(last_error);
    }
    return load_acquire(&loaded);
}

void *runtime_universal_function(const char *name)
{
    return function_of(universal_runtime(), name);
}

void *runtime_function(const char *name, const void *caller)
{
    HMODULE runtime = host_callers_runtime(caller);
    return function_of(runtime ? runtime : universal_runtime(), name);
}
