/* A DLL that leaves a named block behind when it is unloaded. */
#include <crtdbg.h>

__declspec(dllexport) void *leak(void)
{
    return _malloc_dbg(1, _NORMAL_BLOCK, "unloaded.c", 77);
}
