#include "redirect/runtime_layer.h"

#include "api/blocks.h"
#include "api/fast.h"
#include "api/walk.h"
#include "base/attributes.h"
#include "redirect/attribution.h"
#include "redirect/guard_layer.h"
#include "redirect/settings.h"
#include "redirect/tolerant.h"

/* Wine's calloc and realloc neither run the new handler nor set errno, and its malloc cannot run a handler
 * that the runtime has lost. Microsoft's runtimes do all that themselves once the heap has failed. */
static bool wine_rescues(const struct runtime *runtime, DWORD flags, size_t size, bool resizing)
{
    bool is_plain_malloc = !resizing && (flags & HEAP_ZERO_MEMORY) == 0;
    if (!runtime->is_wine || (is_plain_malloc && !runtime->loses_handler))
        return false;
    /* No handler runs for _expand, nor for a size that can never be met. */
    return runtime_rescues(runtime, (flags & HEAP_REALLOC_IN_PLACE_ONLY) != 0 ? SIZE_MAX : size);
}

static struct call call_inside(const struct runtime *runtime, const void *caller)
{
    /* A static runtime's own blocks cannot be told from its program's. */
    return runtime_index(runtime) == STATIC_RUNTIMES ? call_from(caller, FAMILY_ANY)
                                                     : attributed_call(caller);
}

NOINLINE static void *allocate(struct runtime *runtime, HANDLE heap, DWORD flags, size_t size,
                               const void *caller)
{
    if (!runtime_uses_heap(runtime, heap))
        return RtlAllocateHeap(heap, flags, size);
    bool zeroed = (flags & HEAP_ZERO_MEMORY) != 0;
    void *block = runtime->is_wine && !zeroed ? direct_wine_base(size) : NULL;
    if (block == NULL)
        block = zeroed ? fast_calloc(1, size) : fast_malloc(size);
    if (likely(block != NULL) || attribution_has_failed_already())
        return block;

    struct call call = call_inside(runtime, caller);
    do {
        block = routed_allocate(flags, size, &call);
    } while (block == NULL && wine_rescues(runtime, flags, size, false));
    return block;
}

/* Asking the system heap about a pointer is slow, so by default it is trusted to diagnose its own. */
static bool doubts_foreign_blocks(void)
{
    return !SHORTCUTS || redirect_settings.tolerant;
}

static bool rejects(HANDLE heap, const void *block, enum block_action action, const void *caller)
{
    if (!doubts_foreign_blocks() || block == NULL || blocks_owns(block) || RtlValidateHeap(heap, 0, block))
        return false;
    struct call call = attributed_call(caller);
    call.action = action;
    if (redirect_settings.tolerant)
        tolerant_log(action, VERDICT_FOREIGN, block);
    else
        blocks_reject(block, &call);
    return true;
}

NOINLINE static void *resize(const struct runtime *runtime, HANDLE heap, DWORD flags, void *block,
                             size_t size, const void *caller)
{
    if (rejects(heap, block, ACTION_RESIZE, caller))
        return NULL;
    struct call call = call_inside(runtime, caller);
    call.typed = false; /* the block stays whose it was */
    void *resized;
    do {
        resized = routed_resize(heap, flags, block, size, &call);
    } while (resized == NULL && wine_rescues(runtime, flags, size, true));
    return resized;
}

static BOOL WINAPI doubting_heap_free(HANDLE heap, DWORD flags, void *block)
{
    return rejects(heap, block, ACTION_FREE, CALLER()) || guard_heap_free(heap, flags, block);
}

static bool is_redirected_heap(struct runtime *runtime, HANDLE heap)
{
    return atomic_load(&runtime->captured) && runtime_uses_heap(runtime, heap);
}

NOINLINE static BOOL validate(struct runtime *runtime, HANDLE heap, DWORD flags, const void *block)
{
    if (block == NULL && is_redirected_heap(runtime, heap) && !blocks_validate())
        return FALSE;
    /* _heapwalk validates its last entry before it goes on. */
    return walk_stands_at(block) || guard_heap_validate(heap, flags, block);
}

NOINLINE static SIZE_T compact(struct runtime *runtime, HANDLE heap, DWORD flags)
{
    SIZE_T largest_free = HeapCompact(heap, flags);
    if (!is_redirected_heap(runtime, heap))
        return largest_free;
    tolerant_release_all();
    blocks_trim();
    /* _heapmin takes 0 for a failure. */
    return largest_free != 0 ? largest_free : 1;
}

static BOOL walk_our_blocks(PROCESS_HEAP_ENTRY *entry, void *previous)
{
    struct block_entry next = {.start = previous, .size = entry->cbData};
    enum walk_step outcome = walk_next(&next);
    if (outcome != WALK_FOUND) {
        SetLastError(outcome == WALK_END ? ERROR_NO_MORE_ITEMS : ERROR_INVALID_PARAMETER);
        return FALSE;
    }
    *entry = (PROCESS_HEAP_ENTRY){
        .lpData = next.start,
        .cbData = next.size < MAXDWORD ? (DWORD)next.size : MAXDWORD,
        .wFlags = PROCESS_HEAP_ENTRY_BUSY,
    };
    return TRUE;
}

/* The blocks left in the old heap come first, then ours. */
NOINLINE static BOOL walk(struct runtime *runtime, HANDLE heap, PROCESS_HEAP_ENTRY *entry)
{
    if (blocks_owns(entry->lpData) || walk_stands_at(entry->lpData))
        return walk_our_blocks(entry, entry->lpData);
    if (HeapWalk(heap, entry))
        return TRUE;
    return GetLastError() == ERROR_NO_MORE_ITEMS && is_redirected_heap(runtime, heap) &&
           walk_our_blocks(entry, NULL);
}

#define DEFINE_REPLACEMENTS(index)                                                               \
    static void *WINAPI heap_alloc_##index(HANDLE heap, DWORD flags, SIZE_T size)                \
    {                                                                                            \
        return allocate(&runtimes[index], heap, flags, size, CALLER());                          \
    }                                                                                            \
    static void *WINAPI heap_realloc_##index(HANDLE heap, DWORD flags, void *block, SIZE_T size) \
    {                                                                                            \
        return resize(&runtimes[index], heap, flags, block, size, CALLER());                     \
    }                                                                                            \
    static BOOL WINAPI heap_validate_##index(HANDLE heap, DWORD flags, const void *block)        \
    {                                                                                            \
        return validate(&runtimes[index], heap, flags, block);                                   \
    }                                                                                            \
    static BOOL WINAPI heap_walk_##index(HANDLE heap, PROCESS_HEAP_ENTRY *entry)                 \
    {                                                                                            \
        return walk(&runtimes[index], heap, entry);                                              \
    }                                                                                            \
    static SIZE_T WINAPI heap_compact_##index(HANDLE heap, DWORD flags)                          \
    {                                                                                            \
        return compact(&runtimes[index], heap, flags);                                           \
    }

#define LIST_REPLACEMENTS(index)                                                                      \
    [index] = {                                                                                       \
        [SYSTEM_HEAP_ALLOC] = heap_alloc_##index,       [SYSTEM_HEAP_REALLOC] = heap_realloc_##index, \
        [SYSTEM_HEAP_VALIDATE] = heap_validate_##index, [SYSTEM_HEAP_WALK] = heap_walk_##index,       \
        [SYSTEM_HEAP_COMPACT] = heap_compact_##index,                                                 \
    },

EACH_RUNTIME(DEFINE_REPLACEMENTS)
DEFINE_REPLACEMENTS(STATIC_RUNTIMES)

static const void *const replacements[RUNTIME_COUNT + 1][SYSTEM_HEAP_COMPACT + 1] = {
    EACH_RUNTIME(LIST_REPLACEMENTS) LIST_REPLACEMENTS(STATIC_RUNTIMES)};

const void *runtime_layer_replacement(const struct runtime *runtime, enum system_function function)
{
    if (function == SYSTEM_HEAP_FREE && doubts_foreign_blocks())
        return doubting_heap_free;
    return function <= SYSTEM_HEAP_COMPACT ? replacements[runtime_index(runtime)][function] : NULL;
}
