#include "redirect/guard_layer.h"

#include "api/blocks.h"
#include "api/fast.h"
#include "base/attributes.h"
#include "base/bits.h"
#include "redirect/settings.h"
#include "redirect/tolerant.h"

COLD static void *out_of_memory(DWORD flags)
{
    if ((flags & HEAP_GENERATE_EXCEPTIONS) != 0)
        RaiseException(STATUS_NO_MEMORY, 0, 0, NULL);
    SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return NULL;
}

static struct block_request request_for(DWORD flags, size_t size)
{
    return (struct block_request){.size = size, .zeroed = (flags & HEAP_ZERO_MEMORY) != 0};
}

void *routed_allocate(DWORD flags, size_t size, const struct call *call)
{
    if (size > BLOCK_MAX_SIZE)
        return out_of_memory(flags);
    struct block_request request = request_for(flags, size);
    void *block = blocks_allocate(&request, call);
    if (block == NULL && tolerant_release_all())
        block = blocks_allocate(&request, call);
    return block != NULL ? block : out_of_memory(flags);
}

static void *expand(DWORD flags, void *block, size_t size, const struct call *call)
{
    if (redirect_settings.tolerant && !tolerant_is_live(block))
        return NULL;
    size_t old_size = blocks_size(block, call);
    if (old_size == BLOCK_NO_SIZE || !blocks_expand(block, size, call))
        return NULL;
    if ((flags & HEAP_ZERO_MEMORY) != 0 && size > old_size)
        __builtin_memset((char *)block + old_size, 0, size - old_size);
    return block;
}

static void *resize(DWORD flags, void *block, size_t size, const struct call *call)
{
    /* Unlike realloc, HeapReAlloc never frees. */
    struct block_request request = request_for(flags, max_size(size, 1));
    if ((flags & HEAP_REALLOC_IN_PLACE_ONLY) != 0)
        return expand(flags, block, request.size, call);
    return redirect_settings.tolerant ? tolerant_resize(block, &request, call)
                                      : blocks_resize(block, &request, call);
}

void *routed_resize(HANDLE heap, DWORD flags, void *block, size_t size, const struct call *call)
{
    if (!blocks_owns(block))
        return RtlReAllocateHeap(heap, flags, block, size);
    void *resized = size <= BLOCK_MAX_SIZE ? resize(flags, block, size, call) : NULL;
    return resized != NULL ? resized : out_of_memory(flags);
}

static void release(void *block, const void *caller)
{
    struct call call = call_from(caller, FAMILY_ANY);
    if (redirect_settings.tolerant)
        tolerant_free(block, &call);
    else if (!fast_free(block))
        blocks_free(block, &call);
}

BOOL WINAPI guard_heap_free(HANDLE heap, DWORD flags, void *block)
{
    if (!blocks_owns(block))
        return RtlFreeHeap(heap, flags, block);
    release(block, CALLER());
    return TRUE;
}

void *WINAPI guard_heap_realloc(HANDLE heap, DWORD flags, void *block, SIZE_T size)
{
    struct call call = call_from(CALLER(), FAMILY_ANY);
    return routed_resize(heap, flags, block, size, &call);
}

SIZE_T WINAPI guard_heap_size(HANDLE heap, DWORD flags, const void *block)
{
    if (!blocks_owns(block))
        return RtlSizeHeap(heap, flags, block);
    struct call call = call_from(CALLER(), FAMILY_ANY);
    return blocks_find(block) == block ? blocks_size(block, &call) : (SIZE_T)-1;
}

BOOL WINAPI guard_heap_validate(HANDLE heap, DWORD flags, const void *block)
{
    if (!blocks_owns(block))
        return RtlValidateHeap(heap, flags, block);
    return blocks_find(block) == block;
}

/* These two end in RtlFreeHeap, but inside a DLL whose imports Windows need not let us change. */
static HANDLE free_fixed_memory(enum system_function function, HANDLE block, const void *caller)
{
    if (blocks_owns(block)) {
        release(block, caller);
        return NULL;
    }
    HANDLE(WINAPI * original)(HANDLE) = system_original(function);
    return original(block);
}

HLOCAL WINAPI guard_local_free(HLOCAL block)
{
    return free_fixed_memory(SYSTEM_LOCAL_FREE, block, CALLER());
}

HGLOBAL WINAPI guard_global_free(HGLOBAL block)
{
    return free_fixed_memory(SYSTEM_GLOBAL_FREE, block, CALLER());
}
