#include "redirect/system.h"

#include <string.h>
#include <winternl.h>

#include "base/attributes.h"
#include "pe/image.h"
#include "pe/locate.h"

NTSTATUS NTAPI LdrGetProcedureAddress(HMODULE module, const ANSI_STRING *name, ULONG ordinal, void **address);

/* An API set resolves to kernelbase or to kernel32, and either may forward to ntdll. */
enum provider { KERNEL32, KERNELBASE, NTDLL, PROVIDER_COUNT };

static const struct {
    const char *win32;
    const char *native;
} names[SYSTEM_OTHER] = {
    [SYSTEM_HEAP_FREE] = {"HeapFree", "RtlFreeHeap"},
    [SYSTEM_HEAP_REALLOC] = {"HeapReAlloc", "RtlReAllocateHeap"},
    [SYSTEM_HEAP_SIZE] = {"HeapSize", "RtlSizeHeap"},
    [SYSTEM_HEAP_VALIDATE] = {"HeapValidate", "RtlValidateHeap"},
    [SYSTEM_HEAP_ALLOC] = {"HeapAlloc", "RtlAllocateHeap"},
    [SYSTEM_HEAP_WALK] = {"HeapWalk", NULL},
    [SYSTEM_HEAP_COMPACT] = {"HeapCompact", NULL},
    [SYSTEM_LOCAL_FREE] = {"LocalFree", NULL},
    [SYSTEM_GLOBAL_FREE] = {"GlobalFree", NULL},
    [SYSTEM_GET_PROC_ADDRESS] = {"GetProcAddress", NULL},
    [SYSTEM_RESOLVE_DELAY_LOAD] = {"ResolveDelayLoadedAPI", "LdrResolveDelayLoadedAPI"},
    [SYSTEM_CREATE_PROCESS_A] = {"CreateProcessA", NULL},
    [SYSTEM_CREATE_PROCESS_W] = {"CreateProcessW", NULL},
    [SYSTEM_CREATE_PROCESS_AS_USER_A] = {"CreateProcessAsUserA", NULL},
    [SYSTEM_CREATE_PROCESS_AS_USER_W] = {"CreateProcessAsUserW", NULL},
};

/* Written by system_learn, before any import is replaced. */
static HMODULE providers[PROVIDER_COUNT];
static const void *addresses[SYSTEM_OTHER][PROVIDER_COUNT];
static wchar_t windows_folder[MAX_PATH];
static size_t self_size;

/* Not GetProcAddress: if the other heap DLL is redirecting, that gives its replacements. */
static const void *exported(HMODULE module, const char *name)
{
    ANSI_STRING counted;
    void *address;
    if (module == NULL || name == NULL)
        return NULL;
    RtlInitAnsiString(&counted, name);
    return NT_SUCCESS(LdrGetProcedureAddress(module, &counted, 0, &address)) ? address : NULL;
}

void system_learn(void)
{
    providers[KERNEL32] = GetModuleHandleW(L"kernel32.dll");
    providers[KERNELBASE] = GetModuleHandleW(L"kernelbase.dll");
    providers[NTDLL] = GetModuleHandleW(L"ntdll.dll");
    for (size_t function = 0; function < SYSTEM_OTHER; function++) {
        addresses[function][KERNEL32] = exported(providers[KERNEL32], names[function].win32);
        addresses[function][KERNELBASE] = exported(providers[KERNELBASE], names[function].win32);
        addresses[function][NTDLL] = exported(providers[NTDLL], names[function].native);
    }
    GetSystemWindowsDirectoryW(windows_folder, COUNT_OF(windows_folder));

    pe_image self;
    if (pe_open_module(&self, pe_this_module()) == PE_OK)
        self_size = self.size;
}

enum system_function system_function_at(const void *address)
{
    if (address == NULL)
        return SYSTEM_OTHER;
    enum system_function function = 0;
    while (function < SYSTEM_OTHER && address != addresses[function][KERNEL32] &&
           address != addresses[function][KERNELBASE] && address != addresses[function][NTDLL])
        function++;
    return function;
}

static bool is_named(const char *name, const char *known)
{
    return known != NULL && strcmp(name, known) == 0;
}

enum system_function system_function_named(const char *name)
{
    if (name == NULL)
        return SYSTEM_OTHER;
    enum system_function function = 0;
    while (function < SYSTEM_OTHER && !is_named(name, names[function].win32) &&
           !is_named(name, names[function].native))
        function++;
    return function;
}

const void *system_original(enum system_function function)
{
    const void *const *choices = addresses[function];
    return choices[KERNEL32] != NULL ? choices[KERNEL32] : choices[KERNELBASE];
}

static wchar_t folded(wchar_t letter)
{
    return letter >= L'A' && letter <= L'Z' ? (wchar_t)(letter - L'A' + L'a') : letter;
}

/* What follows `prefix` in `path`, or NULL. */
static const wchar_t *after_prefix(const wchar_t *path, const wchar_t *prefix)
{
    for (; *prefix != L'\0'; path++, prefix++) {
        if (folded(*path) != folded(*prefix))
            return NULL;
    }
    return path;
}

bool system_owns_module(const struct host_module *module)
{
    const wchar_t *rest = after_prefix(module->path, windows_folder);
    if (rest != NULL && *rest == L'\\')
        return after_prefix(rest, L"\\Temp\\") == NULL;
    return host_is_wine_builtin(module->base);
}

bool system_is_kernel(const void *module)
{
    return module == providers[KERNEL32] || module == providers[KERNELBASE];
}

bool system_self_holds(const void *address)
{
    return (uintptr_t)address - (uintptr_t)pe_this_module() < self_size;
}
