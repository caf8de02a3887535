/* A program that does not link crtheap. Its argument names what it is to do; it prints what it saw. */
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "crtheap.h"

static void *exported(const char *dll, const char *name)
{
    HMODULE module = GetModuleHandleA(dll);
    return module != NULL ? (void *)GetProcAddress(module, name) : NULL;
}

static const char *owner_of(const void *block)
{
    __typeof__(&crtheap_owns) owns = exported("crtheap.dll", "crtheap_owns");
    return owns != NULL && owns(block) ? "ours" : "theirs";
}

static size_t live_bytes(void)
{
    struct crtheap_stats stats;
    ((__typeof__(&crtheap_get_stats))exported("crtheap.dll", "crtheap_get_stats"))(&stats);
    return stats.live_bytes;
}

static void say_owner(void)
{
    char *block = _strdup("text");
    printf("%s\n", owner_of(block));
    free(block);
}

static void load_only(void)
{
    printf("%s ", LoadLibraryA("crtheap.dll") != NULL ? "loaded" : "missing");
    say_owner();
}

static void wait_for(const PROCESS_INFORMATION *child)
{
    WaitForSingleObject(child->hProcess, INFINITE);
    CloseHandle(child->hThread);
    CloseHandle(child->hProcess);
}

static void announce(const char *route)
{
    printf("%s ", route);
    fflush(stdout);
}

static void start_children(void)
{
    char self[MAX_PATH];
    GetModuleFileNameA(NULL, self, sizeof self);
    char command[] = "subject owner";
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;

    announce("spawn");
    _spawnl(_P_WAIT, self, "subject", "owner", NULL);

    announce("looked-up");
    __typeof__(&CreateProcessA) create = exported("kernel32.dll", "CreateProcessA");
    if (create(self, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        wait_for(&child);

    announce("suspended");
    if (CreateProcessA(self, command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &child) &&
        ResumeThread(child.hThread) == 1)
        wait_for(&child);

    announce("as-user");
    HANDLE token;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_ALL_ACCESS, &token) &&
        CreateProcessAsUserA(token, self, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child))
        wait_for(&child);

    announce("grandchild");
    char relay[] = "subject relay";
    char environment[] = "ONLY=this\0";
    if (CreateProcessA(self, relay, NULL, NULL, TRUE, 0, environment, NULL, &startup, &child))
        wait_for(&child);

    BOOL created = CreateProcessA("missing.exe", command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child);
    printf("missing %d %lu\n", created, GetLastError());
}

static void relay(void)
{
    char self[MAX_PATH];
    GetModuleFileNameA(NULL, self, sizeof self);
    _spawnl(_P_WAIT, self, "subject", "owner", NULL);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): these are the bugs to be tolerated. */
static void (*volatile release)(void *) = free;

static void misbehave(void)
{
    char *freed = _strdup("still here");
    free(freed);
    for (int i = 0; i < 5000; i++)
        free(_strdup("overwrite!"));
    release(freed);
    printf("%s\n", freed);

    char *moved_from = _strdup("left behind");
    char *moved_to = realloc(moved_from, 100000);
    free(_strdup("overwritten"));
    release(moved_to + 16);
    char on_stack[64] = "";
    release(on_stack + 32);
    printf("%s, %s, %s\n", moved_from, moved_to, (char *)realloc(freed, 200));
}

static void free_twice_often(void)
{
    void *block = malloc(10);
    for (int i = 0; i < 1000; i++)
        release(block);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

static void churn(void)
{
    size_t before = live_bytes();
    for (int i = 0; i < 100000; i++)
        free(malloc(100));
    printf("small %s\n", live_bytes() - before < 2000000 ? "bounded" : "unbounded");
    for (int i = 0; i < 200; i++)
        free(malloc(1000000));
    printf("large %s\n", live_bytes() - before < 40000000 ? "bounded" : "unbounded");

    size_t copied = 0;
    char *buffer = NULL;
    for (size_t size = 8; size <= 4000000; size += 8) {
        uintptr_t was = (uintptr_t)buffer;
        buffer = realloc(buffer, size); /* NOLINT(bugprone-suspicious-realloc-usage) */
        copied += (uintptr_t)buffer != was ? size : 0;
    }
    printf("growth %s\n", copied < 40000000 ? "linear" : "quadratic");
    free(buffer);
}

static void use_static_runtime(const char *dll)
{
    LoadLibraryA(dll);
    void *block = ((void *(*)(size_t))exported(dll, "static_malloc"))(10);
    block = ((void *(*)(void *, size_t))exported(dll, "static_realloc"))(block, 5000);
    size_t before = live_bytes();
    ((void (*)(void *))exported(dll, "static_free"))(block);
    size_t freed = before - live_bytes();
    printf("%s %s %u\n", dll, owner_of(block), (unsigned)freed);
}

static void use_static_runtimes(void)
{
    use_static_runtime("static_runtime.dll");
    use_static_runtime("static_own_heap.dll");
    printf("program %s\n", owner_of(HeapAlloc(GetProcessHeap(), 0, 10)));
}

static void local_free(void)
{
    size_t before = live_bytes();
    LocalFree(malloc(10));
    printf("%s\n", live_bytes() == before ? "freed" : "lost");
}

static void free_through_split_slots(void)
{
    LoadLibraryA("split_slots.dll");
    void *block = malloc(10);
    const char *owner = owner_of(block);
    size_t before = live_bytes();
    size_t size = ((size_t (*)(void *))exported("split_slots.dll", "measure_and_free"))(block);
    size_t freed = before - live_bytes();
    printf("%s, %u measured, %u freed\n", owner, (unsigned)size, (unsigned)freed);
}

enum { THREADS = 4, SHARED_BLOCKS = 256, MARK = 'm' };
static void *volatile shared[SHARED_BLOCKS];
static volatile LONG rounds, stopping, damaged;

/* Allocates by every route, and frees what other threads allocated, perhaps before the redirection. */
static unsigned __stdcall exchange_blocks(void *seed)
{
    for (unsigned step = (unsigned)(uintptr_t)seed; !stopping; step = step * 1664525 + 1013904223) {
        size_t size = 1 + (step >> 12) % 3000;
        char *block = step & 0x10000000 ? malloc(size) : realloc(_strdup(""), size);
        block[size - 1] = MARK;
        block = InterlockedExchangePointer(&shared[(step >> 20) % SHARED_BLOCKS], block);
        if (block == NULL)
            continue;
        damaged |= block[_msize(block) - 1] != MARK;
        if (step & 0x20000000)
            free(block);
        else
            damaged |= !HeapFree((HANDLE)_get_heap_handle(), 0, block);
        InterlockedIncrement(&rounds);
    }
    return 0;
}

static void wait_for_rounds(void)
{
    for (LONG target = rounds + 20000; rounds < target;)
        Sleep(1);
}

static void load_plugin_among_threads(void)
{
    HANDLE threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        threads[i] = (HANDLE)_beginthreadex(NULL, 0, exchange_blocks, (void *)i, 0, NULL);
    wait_for_rounds();
    FreeLibrary(LoadLibraryA("redirecting_plugin.dll"));
    wait_for_rounds();
    stopping = TRUE;
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);

    const char *owner = owner_of(shared[0]);
    for (size_t i = 0; i < SHARED_BLOCKS; i++)
        free(shared[i]);
    size_t left = live_bytes();
    printf("%s, %s, %u bytes left\n", owner, damaged || _heapchk() != _HEAPOK ? "damaged" : "intact",
           (unsigned)left);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {
        {"owner", say_owner},
        {"load-only", load_only},
        {"children", start_children},
        {"relay", relay},
        {"misbehave", misbehave},
        {"free-twice-often", free_twice_often},
        {"churn", churn},
        {"static", use_static_runtimes},
        {"local-free", local_free},
        {"split-slots", free_through_split_slots},
        {"plugin", load_plugin_among_threads},
    };
    for (size_t i = 0; argc == 2 && i < ARRAYSIZE(modes); i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run();
            return 0;
        }
    }
    return 1;
}
