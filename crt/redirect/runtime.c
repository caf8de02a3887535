#include "redirect/runtime.h"

#include "api/blocks.h"
#include "api/host.h"
#include "api/new_handler.h"
#include "base/atomics.h"
#include "base/bits.h"

struct runtime runtimes[RUNTIME_COUNT + 1];

static struct runtime *runtime_find(const void *module)
{
    const struct runtime_kind *kind = host_runtime_kind(module);
    for (size_t index = 0; index < RUNTIME_COUNT; index++) {
        if (runtimes[index].base == module && runtimes[index].kind == kind)
            return &runtimes[index];
    }
    return NULL;
}

/* Places fill from the front, so one that its kind has left comes before any unused one. */
static struct runtime *place_for(const struct runtime_kind *kind)
{
    for (size_t index = 0; index < RUNTIME_COUNT; index++) {
        struct runtime *place = &runtimes[index];
        if (place->kind == NULL || (place->kind == kind && place->unloaded))
            return place;
    }
    return NULL;
}

static void describe(struct runtime *runtime, const struct host_module *module,
                     const struct runtime_kind *kind)
{
    store_relaxed(&runtime->heap, NULL);
    runtime->unloaded = false;
    runtime->kind = kind;
    runtime->base = module->base;
    runtime->size = module->size;
    runtime->is_wine = host_is_wine_builtin(module->base);
    runtime->loses_handler = runtime->is_wine && kind == runtime_named("ucrtbase.dll");

    const void *new_mode = host_own_export(runtime->base, "_query_new_mode");
    runtime->new_mode =
        new_mode != NULL ? new_mode : host_own_export(runtime->base, "?_query_new_mode@@YAHXZ");
    runtime->errno_location = host_own_export(runtime->base, "_errno");
    runtime->call_new_handler = host_own_export(runtime->base, "_callnewh");
    runtime->heap_handle = host_own_export(runtime->base, "_get_heap_handle");
}

struct runtime *runtime_enrol(const struct host_module *module)
{
    const struct runtime_kind *kind = host_runtime_kind(module->base);
    if (kind == NULL || kind->is_debug)
        return NULL;
    struct runtime *runtime = runtime_find(module->base);
    if (runtime != NULL && !runtime->unloaded)
        return runtime;
    if (runtime == NULL)
        runtime = place_for(kind);
    if (runtime != NULL)
        describe(runtime, module, kind);
    return runtime;
}

void runtime_forget(const void *module)
{
    for (size_t index = 0; index < RUNTIME_COUNT; index++) {
        if (runtimes[index].base == module) {
            store_relaxed(&runtimes[index].captured, false);
            runtimes[index].unloaded = true;
        }
    }
}

const struct runtime *runtime_holding(const void *address)
{
    for (size_t index = 0; index < RUNTIME_COUNT; index++) {
        const struct runtime *runtime = &runtimes[index];
        if (load_acquire(&runtime->captured) && (uintptr_t)address - (uintptr_t)runtime->base < runtime->size)
            return runtime;
    }
    return NULL;
}

bool runtime_learn_heap(struct runtime *runtime, HANDLE heap)
{
    if (load_relaxed(&runtime->heap) != NULL)
        return false;
    /* A runtime too old to say which heap it uses has made a private one. */
    bool is_its_heap =
        runtime->heap_handle != NULL ? heap == runtime->heap_handle() : heap != GetProcessHeap();
    if (is_its_heap)
        store_relaxed(&runtime->heap, heap);
    return is_its_heap;
}

int runtime_call_new_handler(const struct runtime *runtime, size_t size)
{
    new_handler_fn kept = runtime->loses_handler ? crt_query_new_handler() : NULL;
    if (kept != NULL)
        return kept(size) != 0;
    return runtime->call_new_handler != NULL && runtime->call_new_handler(size) != 0;
}

bool runtime_rescues(const struct runtime *runtime, size_t size)
{
    if (size <= BLOCK_MAX_SIZE && runtime->new_mode != NULL && runtime->new_mode() != 0 &&
        runtime_call_new_handler(runtime, max_size(size, 1)))
        return true;
    if (runtime->errno_location != NULL)
        *runtime->errno_location() = HOST_ENOMEM;
    return false;
}
