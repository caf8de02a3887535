/* A DLL that uses the system heap as a statically linked runtime does: the process heap, or one of its own.
 */
#include "redirect/kernel32.h"

static void *heap(void)
{
#ifdef OWN_HEAP
    static void *own;
    if (own == NULL)
        own = HeapCreate(0, 0, 0);
    return own;
#else
    return GetProcessHeap();
#endif
}

EXPORT void *static_malloc(size_t size)
{
    return HeapAlloc(heap(), 0, size);
}

EXPORT void *static_realloc(void *block, size_t size)
{
    return HeapReAlloc(heap(), 0, block, size);
}

EXPORT void static_free(void *block)
{
    HeapFree(heap(), 0, block);
}
