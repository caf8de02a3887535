/*
 * A shared libstdc++ keeps its own operators, over its imports of malloc and free, and strings and streams
 * pass blocks between those and a program's operators in both directions. Its blocks reach us as foreign
 * ones. For ours to come back, its imports are replaced. It uses them for new and new[] alike, hence
 * FAMILY_ANY.
 */
#include "api/contract.h"
#include "api/fast.h"
#include "pe/exports.h"
#include "redirect/imports.h"
#include "redirect/redirect.h"
#include "redirect/watch.h"

#include <crtheap.h>
#include <string.h>

/* What the imports held before. The loader is held while they are written, and then the hooks are stored. */
static struct {
    void *(*malloc)(size_t size);
    void (*free)(void *block);
    void (*aligned_free)(void *block);
} original;

/* Guarded by the loader. A load can be announced twice, and a hook must not become its own original. */
static const void *hooked_module;

/* A redirected malloc would mark the block as malloc's, and deleting it would count as a mismatch. */
static void *malloc_hook(size_t size)
{
    return redirect_is_on() ? api_malloc(size, CALL(CALLER(), FAMILY_ANY)) : original.malloc(size);
}

static void free_hook(void *block)
{
    if (fast_free(block))
        return;
    if (blocks_owns(block))
        api_free(block, CALL(CALLER(), FAMILY_ANY));
    else
        original.free(block);
}

static void aligned_free_hook(void *block)
{
    if (blocks_owns(block))
        api_aligned_free(block, CALL(CALLER(), FAMILY_ANY));
    else
        original.aligned_free(block);
}

static const void *choose(const void *address, const char *name, void *context)
{
    (void)context;
    if (name == NULL)
        return NULL;
    if (!SHORTCUTS && strcmp(name, "malloc") == 0) {
        original.malloc = address;
        return malloc_hook;
    }
    if (strcmp(name, "free") == 0) {
        original.free = address;
        return free_hook;
    }
    if (strcmp(name, "_aligned_free") == 0) {
        original.aligned_free = address;
        return aligned_free_hook;
    }
    return NULL;
}

static void on_load(const struct host_module *module)
{
    pe_image image;
    const char *name = pe_open_module(&image, module->base) == PE_OK ? pe_exported_dll_name(&image) : NULL;
    if (name == NULL || !pe_names_dll(name, "libstdc++-6.dll") || module->base == hooked_module)
        return;
    hooked_module = module->base;
    imports_replace(&image, choose, NULL);
}

static void on_unload(const struct host_module *module)
{
    if (module->base == hooked_module)
        hooked_module = NULL;
}

static void start_watching(void *context)
{
    (void)context;
    static struct watcher watcher;
    if (watcher.loaded != NULL)
        return;
    watcher = (struct watcher){.loaded = on_load, .unloaded = on_unload};
    watch_modules(&watcher);
}

void crtheap_share_with_libstdcxx(void)
{
    with_loader_held(start_watching, NULL);
}
