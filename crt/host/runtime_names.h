/* The one list of known C runtimes. Needs nothing of Windows, so the command uses it on files too. */
#pragma once

#include <stdbool.h>

struct runtime_kind {
    const char *name; /* of the DLL, in lower case: "ucrtbase.dll" */
    bool is_debug;    /* its blocks start with a debug header, so they are not system heap blocks */
};

/* The runtime whose DLL has this name, in any letter case and with no folder; or NULL. */
const struct runtime_kind *runtime_named(const char *dll_name);

/* The same for a name in an import table, where the api-ms-win-crt-* sets stand for ucrtbase.dll. */
const struct runtime_kind *runtime_imported_as(const char *dll_name);
