/* The modules that a program's import tables lead to, and what each says about its heap. */
#pragma once

#include "cli/image_file.h"
#include "host/runtime_names.h"
#include "host/static_runtime.h"

enum { MAX_MODULES = 2048, MAX_RUNTIMES_OF_MODULE = 8 };

struct module {
    char *name;
    char *problem;    /* why it could not be read, or NULL */
    bool is_system;   /* under the Windows folder; of its imports only the C runtime is followed */
    bool is_delayed;  /* nothing needs it at start-up */
    bool is_heap_dll; /* crtheap.dll or crtheapd.dll */
    bool is_stand_in; /* has a runtime's name, and forwards to other modules */
    bool is_il_only;
    const struct runtime_kind *kind; /* when it is a C runtime */

    enum static_runtime static_runtime;
    bool allocates, frees; /* imports HeapAlloc, HeapFree */
    bool asks_for_redirection;
    const struct module *heap_dll;      /* the one that it imports, or NULL */
    const struct module *malloc_source; /* or NULL */
    const struct module *runtimes[MAX_RUNTIMES_OF_MODULE];
    size_t runtime_count; /* may pass the array's size */
};

/* The first module is the file itself. */
struct module_graph {
    struct module modules[MAX_MODULES];
    size_t count;
    bool is_cut_short;
    bool is_64;
    char *folders; /* where the loader looks before PATH */
    char *windows_folder;
};

/* `path` is the full path of `root`. */
struct module_graph *read_module_graph(const struct image_file *root, const wchar_t *path);
void free_module_graph(struct module_graph *graph);
