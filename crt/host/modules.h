/* The modules and C runtimes loaded in this process. Nothing here allocates or changes the last error. */
#pragma once

#include "host/runtime_names.h"

#include <stddef.h>

struct host_module {
    void *base; /* its HMODULE */
    size_t size;
    const wchar_t *path; /* valid during the visit */
};

/*
 * Visits every loaded module, the program first, until `visit` returns false. Holds the loader lock, so no
 * module comes or goes meanwhile; `visit` must do only what is allowed in DllMain.
 */
void host_each_module(bool (*visit)(const struct host_module *module, void *context), void *context);

/* The functions below take no lock: the caller knows that the module stays loaded. */

/* The base of the module that holds the address, or NULL. Safe for any address. */
void *host_module_at(const void *address);

/* Which C runtime this module is, or NULL. */
const struct runtime_kind *host_runtime_kind(const void *module);

/* The C runtime module that this module is, or that its imports are bound to; or NULL. */
void *host_runtime_of(const void *module);

/* The runtime of the module that holds `caller`, else the program's; or NULL. */
void *host_callers_runtime(const void *caller);

/* The address of something that the module exports itself, rather than forwards; or NULL. */
void *host_own_export(const void *module, const char *name);

/* Whether the module is one of Wine's own. */
bool host_is_wine_builtin(const void *module);
