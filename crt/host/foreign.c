/* The system heaps of the process's C runtimes, and their blocks. */
#include "api/host.h"

#include "base/atomics.h"
#include "host/heap_probe.h"
#include "host/modules.h"

#include <windows.h>

/* Above the number of runtimes that can be loaded at once. The second is far above real use. */
enum { MAX_RUNTIME_HEAPS = 32, MAX_PROCESS_HEAPS = 256 };

/*
 * Claimed once, by a compare-and-swap on `runtime`, and published by the release store of `handle`. The
 * runtime then stays loaded, so its heap is never destroyed.
 */
struct host_heap {
    _Atomic(const void *) runtime;
    _Atomic(HANDLE) handle;
};

static struct host_heap runtime_heaps[MAX_RUNTIME_HEAPS];

/* Microsoft's runtimes since Visual Studio 2012, static ones included, allocate from this. It has no runtime.
 */
static struct host_heap process_heap;

/* Tried first: foreign blocks mostly come from one heap. */
static _Atomic(const struct host_heap *) last_holder;

void *host_process_heap(void)
{
    return GetProcessHeap();
}

static HANDLE handle_of(const struct host_heap *heap)
{
    return heap == &process_heap ? GetProcessHeap() : load_acquire(&((struct host_heap *)heap)->handle);
}

static bool holds(const struct host_heap *heap, const void *block)
{
    HANDLE handle = handle_of(heap);
    return handle != NULL && heap_probe(handle, block);
}

static const struct host_heap *known_holder(const void *block)
{
    for (size_t i = 0; i < MAX_RUNTIME_HEAPS && load_relaxed(&runtime_heaps[i].runtime) != NULL; i++)
        if (holds(&runtime_heaps[i], block))
            return &runtime_heaps[i];
    return holds(&process_heap, block) ? &process_heap : NULL;
}

static void remember(const void *runtime, HANDLE handle)
{
    for (size_t i = 0; i < MAX_RUNTIME_HEAPS; i++) {
        const void *found = NULL;
        if (atomic_compare_exchange_strong(&runtime_heaps[i].runtime, &found, runtime) || found == runtime) {
            store_release(&runtime_heaps[i].handle, handle);
            return;
        }
    }
}

static HANDLE any_heap_holding(const void *block)
{
    HANDLE heaps[MAX_PROCESS_HEAPS];
    DWORD count = GetProcessHeaps(MAX_PROCESS_HEAPS, heaps);
    for (DWORD i = 0; i < count && count <= MAX_PROCESS_HEAPS; i++)
        if (heap_probe(heaps[i], block))
            return heaps[i];
    return NULL;
}

/* The runtime's heap, if it holds the block. msvcr70 cannot name its heap, so all of them are candidates. */
static HANDLE runtime_heap_holding(const void *runtime, const void *block)
{
    if (host_runtime_kind(runtime) == NULL)
        return NULL;
    HANDLE (*get_heap_handle)(void) = host_own_export(runtime, "_get_heap_handle");
    if (get_heap_handle == NULL)
        return any_heap_holding(block);
    HANDLE handle = get_heap_handle();
    return handle != NULL && heap_probe(handle, block) ? handle : NULL;
}

static bool search_module(const struct host_module *module, void *block)
{
    HANDLE handle = runtime_heap_holding(module->base, block);
    HMODULE pinned;
    if (handle == NULL ||
        !GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                            module->base, &pinned))
        return true;
    remember(module->base, handle);
    return false;
}

/* The program's runtime comes first, because it needs neither a pin nor the loader lock. */
static void learn_holder(const void *block)
{
    const void *runtime = host_callers_runtime(NULL);
    HANDLE handle = runtime_heap_holding(runtime, block);
    if (handle != NULL)
        remember(runtime, handle);
    else
        host_each_module(search_module, (void *)(uintptr_t)block);
}

static const struct host_heap *find_holder(const void *block)
{
    const struct host_heap *heap = load_acquire(&last_holder);
    if (heap != NULL && holds(heap, block))
        return heap;
    heap = known_holder(block);
    if (heap == NULL) {
        learn_holder(block);
        heap = known_holder(block);
    }
    store_release(&last_holder, heap);
    return heap;
}

const struct host_heap *host_heap_of(const void *block)
{
    /* NULL would ask HeapValidate about the whole heap. */
    if (block == NULL || (uintptr_t)block % MEMORY_ALLOCATION_ALIGNMENT != 0)
        return NULL;
    DWORD last_error = GetLastError();
    const struct host_heap *heap = find_holder(block);
    SetLastError(last_error);
    return heap;
}

size_t host_heap_size(const struct host_heap *heap, const void *block)
{
    return HeapSize(handle_of(heap), 0, block);
}

void *host_heap_resize(const struct host_heap *heap, void *block, size_t size, bool in_place)
{
    DWORD last_error = GetLastError();
    void *resized = HeapReAlloc(handle_of(heap), in_place ? HEAP_REALLOC_IN_PLACE_ONLY : 0, block, size);
    SetLastError(last_error);
    return resized;
}

void host_heap_free(const struct host_heap *heap, void *block)
{
    DWORD last_error = GetLastError();
    HeapFree(handle_of(heap), 0, block);
    SetLastError(last_error);
}

/* The probe can fault only for a pointer that is about to be diagnosed, and costs no system call. */
void *host_read_pointer(void *const *address)
{
    return IsBadReadPtr(address, sizeof *address) ? NULL : *address;
}

static bool is_wine_module(const void *runtime)
{
    return runtime != NULL && host_is_wine_builtin(runtime);
}

static const void *program_or_its_runtime(void)
{
    const void *runtime = host_callers_runtime(NULL);
    return runtime != NULL ? runtime : GetModuleHandleW(NULL);
}

bool host_is_wine_runtime(const struct host_heap *heap)
{
    if (heap != NULL)
        return is_wine_module(load_relaxed(&((struct host_heap *)heap)->runtime));
    /* Every thread that finds it unset works out the same answer. */
    enum maker { UNKNOWN, MICROSOFT, WINE };
    static _Atomic(enum maker) program_maker;
    if (load_relaxed(&program_maker) == UNKNOWN)
        store_relaxed(&program_maker, is_wine_module(program_or_its_runtime()) ? WINE : MICROSOFT);
    return load_relaxed(&program_maker) == WINE;
}
