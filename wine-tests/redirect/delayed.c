/* A DLL that delay-loads the heap API set, with either kind of helper that Microsoft's linker supplies. */
#include "redirect/kernel32.h"

struct delay_descriptor {
    unsigned attributes, dll, handle, slots, names;
};

extern char __ImageBase[];

void *__stdcall __delayLoadHelper2(const struct delay_descriptor *descriptor, void **slot)
{
#ifdef RESOLVED_BY_LOADER
    return ResolveDelayLoadedAPI(__ImageBase, descriptor, NULL, NULL, slot, 0);
#else
    const size_t *names = (const size_t *)(__ImageBase + descriptor->names);
    size_t hint = names[slot - (void **)(__ImageBase + descriptor->slots)];
    *slot = GetProcAddress(LoadLibraryA(__ImageBase + descriptor->dll), __ImageBase + hint + sizeof(short));
    return *slot;
#endif
}

EXPORT int delayed_free(void *block)
{
    return HeapFree(GetProcessHeap(), 0, block);
}

EXPORT size_t delayed_size(void *block)
{
    return HeapSize(GetProcessHeap(), 0, block);
}
