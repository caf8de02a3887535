/* What a module's import tables say about its heap, as they stand now. Both the decision to capture a runtime
 * and the status call rest on this, so neither can believe in a replacement that is not there. */
#pragma once

#include "host/modules.h"
#include "host/static_runtime.h"

struct survey {
    bool frees;     /* imports HeapFree */
    bool captured;  /* its HeapAlloc is ours */
    bool hooked;    /* its HeapAlloc is neither ours nor the system's */
    bool unguarded; /* it can hand a block to a heap function that is not ours */
};

/* The module must stay loaded meanwhile. */
struct survey survey_module(const void *module);

/* The C runtime linked into the module. Windows' own DLLs have none, though they call HeapAlloc. */
enum static_runtime survey_static_runtime(const struct host_module *module);
