#include "redirect/watch.h"

#include <windows.h>

#include "base/atomics.h"
#include "os/loader.h"
#include "pe/imports.h"

/* Guarded by the loader. */
static struct watcher *watchers;

/* Microsoft documents that a load is announced before the module's imports are bound, though Wine
 * announces it afterwards. Set when that happens; cleared, under the loader, by catching up. */
static atomic_bool announced_early;

static bool imports_are_unbound(const void *base)
{
    pe_image image;
    pe_import_walk walk;
    if (pe_open_module(&image, base) != PE_OK)
        return false;
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    return pe_next_dll(&walk) && pe_next_symbol(&walk) && walk.name != NULL && !walk.is_bound;
}

static void report_loaded(const struct host_module *module)
{
    if (imports_are_unbound(module->base))
        return;
    for (const struct watcher *watcher = watchers; watcher != NULL; watcher = watcher->next)
        watcher->loaded(module);
}

static void report_unloaded(const struct host_module *module)
{
    for (const struct watcher *watcher = watchers; watcher != NULL; watcher = watcher->next) {
        if (watcher->unloaded != NULL)
            watcher->unloaded(module);
    }
}

static void CALLBACK notify(ULONG reason, const struct loader_notification *data, void *context)
{
    (void)context;
    DWORD last_error = GetLastError();
    struct host_module module = {.base = data->base, .size = data->size, .path = data->path->Buffer};
    if (reason != LOADER_LOADED)
        report_unloaded(&module);
    else if (imports_are_unbound(module.base))
        store_relaxed(&announced_early, true);
    else
        report_loaded(&module);
    SetLastError(last_error);
}

struct visitor {
    void (*visit)(const struct host_module *module);
};

static bool visit_one(const struct host_module *module, void *context)
{
    ((const struct visitor *)context)->visit(module);
    return true;
}

void visit_modules(void (*visit)(const struct host_module *module))
{
    host_each_module(visit_one, &(struct visitor){visit});
}

struct action {
    void (*run)(void *context);
    void *context;
};

static bool run_at_first_module(const struct host_module *module, void *context)
{
    (void)module;
    const struct action *action = context;
    action->run(action->context);
    return false;
}

void with_loader_held(void (*action)(void *context), void *context)
{
    DWORD last_error = GetLastError();
    host_each_module(run_at_first_module, &(struct action){action, context});
    SetLastError(last_error);
}

void watch_later_modules(struct watcher *watcher)
{
    void *cookie;
    if (watchers == NULL)
        LdrRegisterDllNotification(0, notify, NULL, &cookie);
    watcher->next = watchers;
    watchers = watcher;
}

static void start_watching(void *context)
{
    struct watcher *watcher = context;
    visit_modules(watcher->loaded);
    watch_later_modules(watcher);
}

void watch_modules(struct watcher *watcher)
{
    with_loader_held(start_watching, watcher);
}

static void report_all_again(void *context)
{
    (void)context;
    store_relaxed(&announced_early, false);
    visit_modules(report_loaded);
}

void watch_catch_up(void)
{
    if (load_relaxed(&announced_early))
        with_loader_held(report_all_again, NULL);
}
