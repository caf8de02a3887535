#include "companion.h"

#include <windows.h>

static void (*watcher)(unsigned long reason);
static void *first_block;

void companion_watch(void (*hook)(unsigned long reason))
{
    watcher = hook;
}

void *companion_first_block(void)
{
    return first_block;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)self;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        HMODULE heap = GetModuleHandleA("crtheap.dll") ?: GetModuleHandleA("crtheapd.dll");
        if (heap)
            first_block = ((void *(*)(size_t))(void *)GetProcAddress(heap, "malloc"))(100);
    } else if (watcher) {
        watcher(reason);
    }
    return TRUE;
}
