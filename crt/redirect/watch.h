/* Tells its clients of every module, as it is loaded and unloaded.
 *
 * The loader is the only lock: every callback runs while it is held, and so must do only what DllMain may. */
#pragma once

#include "host/modules.h"

struct watcher {
    /* Once the module's imports are bound; on Wine and since Windows 8, before its DllMain. May repeat. */
    void (*loaded)(const struct host_module *module);

    /* May be NULL. Wine also sends this as the process ends, for modules that stay mapped and in use. */
    void (*unloaded)(const struct host_module *module);

    struct watcher *next; /* private */
};

/* Reports the modules loaded now, then each load and unload until the process ends. */
void watch_modules(struct watcher *watcher);

/* Reports only the loads and unloads to come. The caller holds the loader. */
void watch_later_modules(struct watcher *watcher);

/* Calls `visit` for each module loaded now. */
void visit_modules(void (*visit)(const struct host_module *module));

/* Runs `action` while holding the loader, and keeps the last error. May nest. */
void with_loader_held(void (*action)(void *context), void *context);

/* Reports any module that was announced before its imports were bound. Costs one load when there is none. */
void watch_catch_up(void);
