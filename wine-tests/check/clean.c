/* Programs with no leak, which keep blocks until the end in every kind of place. */
#include <locale.h>
#include <malloc.h>
#include <process.h>
#include <time.h>
#include <windows.h>

#include "check/scenario.h"

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the blocks stay reachable */

static void *volatile kept[8];

static void keep_in(void *place)
{
    *(void *volatile *)place = malloc(10);
}

static void do_nothing(void)
{
}

SCENARIO everywhere(void)
{
    static _Thread_local void *per_thread;
    kept[0] = (char *)opaque(malloc(100)) + 99;
    kept[1] = malloc(0); /* NOLINT(clang-analyzer-optin.portability.UnixAPI): the case under test */
    kept[2] = _aligned_malloc(100, 256);
    keep_in(kept[2]);
    keep_in((void *)&per_thread);
    TlsSetValue(TlsAlloc(), malloc(10));
    for (int i = 0; i < TLS_MINIMUM_AVAILABLE; i++)
        TlsSetValue(TlsAlloc(), malloc(10));
    FlsSetValue(FlsAlloc(NULL), malloc(10));
    keep_in(HeapAlloc(GetProcessHeap(), 0, 64));
    keep_in(HeapAlloc(GetProcessHeap(), 0, 4 << 20));
    keep_in(HeapAlloc(HeapCreate(0, 0, 0), 0, 64));

    void *pages = VirtualAlloc(NULL, 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    keep_in(pages);
    VirtualProtect(pages, 1, PAGE_READONLY, &(DWORD){0});
    HANDLE section = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, 4096, NULL);
    keep_in(MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0));

    ((void (*)(void))GetProcAddress(LoadLibraryA("check_plugin.dll"), "plugin_hold_until_exit"))();
}

SCENARIO runtime(void)
{
    setlocale(LC_ALL, "English");
    _putenv("CHECKED=yes");
    _wputenv(L"WIDE=yes");
    for (int i = 0; i < 100; i++)
        atexit(do_nothing);
    fprintf(fopen("NUL", "w"), "%s %s %f", strerror(2), ctime(&(time_t){86400}), 1.5);
}

/* Deep enough to overflow a scan that recurses. */
SCENARIO long_list(void)
{
    for (int i = 0; i < 200000; i++) {
        void **node = malloc(sizeof *node);
        *node = kept[3];
        kept[3] = (void *)node;
    }
}

static unsigned __stdcall sleep_holding_a_block(void *ready)
{
    void *volatile local = malloc(10);
    TlsSetValue(TlsAlloc(), malloc(10));
    SetEvent(ready);
    Sleep(INFINITE);
    return local != NULL;
}

static unsigned __stdcall spin_holding_a_block(void *ready)
{
    SetEvent(ready);
    for (void *in_register = malloc(10);;)
        in_register = opaque(in_register);
    return 0;
}

static unsigned __stdcall allocate_for_ever(void *ready)
{
    for (size_t round = 0;; round++) {
        void *block = realloc(malloc(round % 3000 + 1), round % 5000 + 1);
        free(InterlockedExchangePointer(&kept[4 + round % 4], block));
        if (round == 1000)
            SetEvent(ready);
    }
    return 0;
}

static unsigned __stdcall allocate_and_end(void *ready)
{
    free(_strdup(strerror(1)));
    SetEvent(ready);
    return 0;
}

SCENARIO threads(void)
{
    const _beginthreadex_proc_type bodies[] = {allocate_and_end, sleep_holding_a_block, spin_holding_a_block,
                                               allocate_for_ever, allocate_for_ever};
    HANDLE ready = CreateEventA(NULL, FALSE, FALSE, NULL);
    for (size_t i = 0; i < ARRAYSIZE(bodies); i++) {
        _beginthreadex(NULL, 0, bodies[i], ready, 0, NULL);
        WaitForSingleObject(ready, INFINITE);
    }
}

static void WINAPI park_holding_a_block(void *parent)
{
    void *volatile local = malloc(10);
    SwitchToFiber(parent);
    free(local);
}

SCENARIO fiber(void)
{
    SwitchToFiber(CreateFiber(0, park_holding_a_block, ConvertThreadToFiber(NULL)));
}

SCENARIO exit_holding_a_block(void)
{
    void *volatile local = malloc(10);
    exit(local != NULL ? 7 : 1);
}

SCENARIO exit_process_holding_a_block(void)
{
    void *volatile local = malloc(10);
    ExitProcess(local != NULL ? 8 : 1);
}

static DWORD WINAPI end_the_process(void *unused)
{
    exit(unused == NULL ? 9 : 1);
}

SCENARIO exit_from_another_thread(void)
{
    void *volatile local = malloc(10);
    WaitForSingleObject(CreateThread(NULL, 0, end_the_process, NULL, 0, NULL), INFINITE);
    free(local);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        NAMED(everywhere),
        NAMED(runtime),
        NAMED(long_list),
        NAMED(threads),
        NAMED(fiber),
        NAMED(exit_holding_a_block),
        NAMED(exit_process_holding_a_block),
        NAMED(exit_from_another_thread),
    };
    (void)argc;
    return run_scenarios(scenarios, ARRAYSIZE(scenarios), argv + 1);
}
