#include "support/runtime.h"

#include <windows.h>

#include "support/test.h"

bool on_microsoft_runtime(void)
{
    char runtime[sizeof "microsoft"] = "";
    GetEnvironmentVariableA("CRTHEAP_TEST_RUNTIME", runtime, sizeof runtime);
    return strcmp(runtime, "microsoft") == 0;
}

static bool is_wine_builtin(const void *module)
{
    static const char mark[] = "Wine builtin DLL";
    return memcmp((const IMAGE_DOS_HEADER *)module + 1, mark, sizeof mark - 1) == 0;
}

void assert_expected_runtime(const char *dll)
{
    HMODULE module = LoadLibraryA(dll);
    if (!module)
        fail_msg("cannot load %s: error %lu", dll, GetLastError());
    else if (is_wine_builtin(module) == on_microsoft_runtime())
        fail_msg("%s is not %s", dll, on_microsoft_runtime() ? "Microsoft's" : "Wine's");
}

bool has_runtime(const char *dll)
{
    if (is_wine_builtin(GetModuleHandleA("ntdll.dll")))
        return true;
    HMODULE file = LoadLibraryExA(dll, NULL, LOAD_LIBRARY_AS_DATAFILE | LOAD_LIBRARY_SEARCH_SYSTEM32);
    return file != NULL && FreeLibrary(file);
}
