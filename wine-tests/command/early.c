/* The subject's first import. It allocates as it attaches, which is before the program runs. */
#include <stdlib.h>
#include <windows.h>

static void *block;

__declspec(dllexport) void *early_block(void)
{
    return block;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)self, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        block = malloc(40);
    return TRUE;
}
