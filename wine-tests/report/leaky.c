/* Does what its first argument names, and exits with its second. #line gives the tests fixed numbers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static void **volatile held;

static inline __attribute__((always_inline)) void make_inline(size_t size)
{
#line 100
    held = (void **)calloc(1, size);
}

static __attribute__((noinline)) void lose_small(void)
{
#line 200
    make_inline(24);
    held = NULL;
}

static __attribute__((noinline)) void lose_tree(void)
{
#line 300
    held = (void **)calloc(1, 100);
    held[0] = malloc(1000);
    held = NULL;
}

static __attribute__((noinline)) void crash_after_double_free(void)
{
    make_inline(8);
    free((void *)held);
    free((void *)held); // NOLINT(clang-analyzer-unix.Malloc): the fault under test
    held = NULL;
#line 400
    *held = NULL; // NOLINT(clang-analyzer-core.NullDereference): the crash under test
}

static void use_and_unload(const wchar_t *path)
{
    HMODULE plugin = LoadLibraryW(path);
    void (*lose)(void) = (void (*)(void))GetProcAddress(plugin, "plugin_lose");
    lose();
    FreeLibrary(plugin);
    if (!GetModuleHandleW(path))
        puts("unloaded");
}

int main(int count, char **arguments)
{
    if (count != 3)
        return EXIT_FAILURE;
    const char *action = arguments[1];
    int exit_code = (int)strtol(arguments[2], NULL, 0);
    puts("started");
    fflush(stdout);
    if (strcmp(action, "leak") == 0) {
#line 500
        lose_small();
        lose_tree();
    } else if (strcmp(action, "crash") == 0) {
        crash_after_double_free();
    } else if (strcmp(action, "terminate") == 0) {
        TerminateProcess(GetCurrentProcess(), (UINT)exit_code);
    } else if (strcmp(action, "plugin") == 0) {
        use_and_unload(L"plug&in \u65E5\u202E.dll");
    } else if (strcmp(action, "replaced-plugin") == 0) {
        use_and_unload(L"plugin.dll");
        CopyFileW(L"other.dll", L"plugin.dll", FALSE);
    } else if (strcmp(action, "block-report") == 0) {
        CreateDirectoryW(L"blocked.xml", NULL);
    }
    return exit_code;
}
