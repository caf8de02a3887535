/* A heap that misbehaves in the way that the variable QUIRK names, to show that the benchmark notices. */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define EXPORT __declspec(dllexport)

enum { SPIKE_BYTES = 64 << 20, SPIKE_MILLISECONDS = 300 };

static enum { NONE, OVERLAP, DIRTY, FORGETFUL, SPIKE, VANISH } quirk;

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, void *reserved)
{
    static const char *const names[] = {"none", "overlap", "dirty", "forgetful", "spike", "vanish"};
    (void)instance;
    (void)reserved;
    const char *name = getenv("QUIRK");
    for (unsigned i = NONE; reason == DLL_PROCESS_ATTACH && name && i <= VANISH; i++)
        if (strcmp(name, names[i]) == 0)
            quirk = i;
    return TRUE;
}

/* Commits memory that it never touches, and gives it back. */
static void spike(void)
{
    void *memory = VirtualAlloc(NULL, SPIKE_BYTES, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    Sleep(SPIKE_MILLISECONDS);
    VirtualFree(memory, 0, MEM_RELEASE);
}

EXPORT void *je_malloc(size_t size)
{
    static char only_block[4096];
    if (quirk == VANISH)
        TerminateProcess(GetCurrentProcess(), 0);
    if (quirk == SPIKE) {
        quirk = NONE;
        spike();
    }
    return quirk == OVERLAP ? only_block : malloc(size);
}

EXPORT void je_free(void *block)
{
    if (quirk != OVERLAP)
        free(block);
}

EXPORT void *je_calloc(size_t count, size_t size)
{
    void *block = calloc(count, size);
    return block && quirk == DIRTY ? memset(block, 1, count * size) : block;
}

EXPORT void *je_realloc(void *block, size_t size)
{
    if (quirk != FORGETFUL)
        return realloc(block, size);
    void *moved = calloc(1, size);
    return moved ? memcpy(moved, block, sizeof(UINT32)) : NULL;
}

/* Ignores the alignment. */
EXPORT void *je_aligned_alloc(size_t alignment, size_t size)
{
    (void)alignment;
    return malloc(size);
}
