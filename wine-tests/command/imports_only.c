/* An MSVC-ABI program that is inspected and never run. What it imports is chosen as it is compiled and
 * linked. */
#include <stddef.h>

#ifdef STATIC_RUNTIME
__declspec(dllimport) void *__stdcall HeapAlloc(void *heap, unsigned long flags, size_t size);
__declspec(dllimport) int __stdcall HeapFree(void *heap, unsigned long flags, void *block);
__declspec(dllimport) void *__stdcall HeapCreate(unsigned long flags, size_t initial, size_t most);

int start(void)
{
    void *heap = STATIC_RUNTIME;
    return HeapFree(heap, 0, HeapAlloc(heap, 0, 1));
}
#else
__declspec(dllimport) void *malloc(size_t size);
__declspec(dllimport) int crtheap_owns(const void *address);

int start(void)
{
    return crtheap_owns(malloc(1));
}
#endif
