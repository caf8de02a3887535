/* errno and the handlers of the caller's runtime. A caller with no runtime DLL has none that we can reach. */
#include "api/host.h"

#include "base/attributes.h"
#include "host/modules.h"

#include <windows.h>

static void set_errno_in(const void *runtime, int value)
{
    int *(*errno_location)(void) = host_own_export(runtime, "_errno");
    if (errno_location == NULL)
        return;
    DWORD last_error = GetLastError();
    *errno_location() = value;
    SetLastError(last_error);
}

void host_set_errno(int value, const void *caller)
{
    set_errno_in(host_callers_runtime(caller), value);
}

/* Runtimes older than msvcr80 have no such handler. */
void host_invalid_parameter(const void *caller)
{
    const void *runtime = host_callers_runtime(caller);
    set_errno_in(runtime, HOST_EINVAL);
    void (*run_handler)(void) = host_own_export(runtime, "_invalid_parameter_noinfo");
    if (run_handler != NULL)
        run_handler();
}

bool host_call_new_handler(size_t size, const void *caller)
{
    int (*run_handler)(size_t) = host_own_export(host_callers_runtime(caller), "_callnewh");
    return run_handler != NULL && run_handler(size) != 0;
}

void *host_cxx_support(const char *name, const void *caller)
{
    static const wchar_t *const libraries[] = {L"vcruntime140.dll", L"vcruntime140d.dll"};
    DWORD last_error = GetLastError();
    HMODULE library = NULL;
    for (size_t i = 0; i < COUNT_OF(libraries) && library == NULL; i++)
        library = GetModuleHandleW(libraries[i]);
    if (library == NULL)
        library = host_callers_runtime(caller);
    void *found = library != NULL ? (void *)GetProcAddress(library, name) : NULL;
    SetLastError(last_error);
    return found;
}
