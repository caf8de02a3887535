/* errno and the handlers of the caller's runtime. A caller with no runtime DLL has none that we can reach. */
#include "api/host.h"

#include "base/atomics.h"
#include "base/attributes.h"
#include "host/modules.h"

#include <windows.h>

struct runtime_function {
    const char *name;
    _Atomic(void *) for_program; /* NULL until found. The program's runtime is never unloaded. */
};

static bool is_in_program(const void *address)
{
    const IMAGE_DOS_HEADER *program = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers = (const void *)((const char *)program + program->e_lfanew);
    return (uintptr_t)address - (uintptr_t)program < headers->OptionalHeader.SizeOfImage;
}

/* Finding a runtime takes microseconds, and failing is routine for _expand. */
static void *find_for(const void *caller, struct runtime_function *function)
{
    bool from_program = is_in_program(caller);
    void *found = from_program ? load_relaxed(&function->for_program) : NULL;
    if (found != NULL)
        return found;
    found = host_own_export(host_callers_runtime(caller), function->name);
    if (from_program)
        store_relaxed(&function->for_program, found);
    return found;
}

void host_set_errno(int value, const void *caller)
{
    static struct runtime_function function = {.name = "_errno"};
    int *(*errno_location)(void) = find_for(caller, &function);
    if (errno_location == NULL)
        return;
    DWORD last_error = GetLastError();
    *errno_location() = value;
    SetLastError(last_error);
}

/* Runtimes older than msvcr80 have no such handler. */
void host_invalid_parameter(const void *caller)
{
    static struct runtime_function function = {.name = "_invalid_parameter_noinfo"};
    host_set_errno(HOST_EINVAL, caller);
    void (*run_handler)(void) = find_for(caller, &function);
    if (run_handler != NULL)
        run_handler();
}

bool host_call_new_handler(size_t size, const void *caller)
{
    static struct runtime_function function = {.name = "_callnewh"};
    int (*run_handler)(size_t) = find_for(caller, &function);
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
