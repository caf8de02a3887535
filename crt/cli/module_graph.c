#include "cli/module_graph.h"

#include <stdlib.h>
#include <string.h>

#include "cli/memory.h"
#include "cli/paths.h"
#include "pe/exports.h"
#include "pe/graft.h"
#include "pe/imports.h"

static bool starts_with(const char *text, const char *prefix)
{
    return _strnicmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_api_set(const char *dll)
{
    return starts_with(dll, "api-ms-") || starts_with(dll, "ext-ms-");
}

static bool is_heap_dll(const char *dll)
{
    return pe_names_dll(dll, "crtheap.dll") || pe_names_dll(dll, "crtheapd.dll");
}

/* NULL when the graph is full. */
static struct module *find_or_add(struct module_graph *graph, const char *dll, bool is_delayed)
{
    char *name = format("%s%s", dll, strchr(dll, '.') ? "" : ".dll");
    for (struct module *module = graph->modules; module < graph->modules + graph->count; module++) {
        if (_stricmp(module->name, name) == 0) {
            module->is_delayed &= is_delayed;
            free(name);
            return module;
        }
    }
    if (graph->count == MAX_MODULES) {
        graph->is_cut_short = true;
        free(name);
        return NULL;
    }
    graph->modules[graph->count] = (struct module){.name = name, .is_delayed = is_delayed};
    return &graph->modules[graph->count++];
}

static void note_runtime(struct module *module, const struct module *runtime)
{
    for (size_t i = 0; i < module->runtime_count && i < MAX_RUNTIMES_OF_MODULE; i++) {
        if (module->runtimes[i] == runtime)
            return;
    }
    if (module->runtime_count < MAX_RUNTIMES_OF_MODULE)
        module->runtimes[module->runtime_count] = runtime;
    module->runtime_count++;
}

static void note_symbol(struct module *module, const char *name, const struct module *source)
{
    module->allocates |= strcmp(name, "HeapAlloc") == 0 || strcmp(name, "RtlAllocateHeap") == 0;
    module->frees |= strcmp(name, "HeapFree") == 0 || strcmp(name, "RtlFreeHeap") == 0;
    module->asks_for_redirection |= strcmp(name, PE_STARTUP_SYMBOL) == 0;
    if (strcmp(name, "malloc") == 0)
        module->malloc_source = source;
}

/* The module that an import leads to, or NULL when it is not followed. */
static const struct module *follow(struct module_graph *graph, struct module *module, const char *dll,
                                   bool is_delayed)
{
    const struct runtime_kind *runtime = runtime_imported_as(dll);
    bool is_leaf = module != graph->modules && (module->is_system || module->is_heap_dll);
    if (!runtime && (is_leaf || is_api_set(dll)))
        return NULL;
    const struct module *source = find_or_add(graph, runtime ? runtime->name : dll, is_delayed);
    if (source && runtime)
        note_runtime(module, source);
    if (is_heap_dll(dll))
        module->heap_dll = source;
    return source;
}

static void read_imports(struct module_graph *graph, struct module *module, const pe_image *image,
                         pe_import_kind kind)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, kind);
    while (pe_next_dll(&walk)) {
        const struct module *source =
            follow(graph, module, walk.dll, module->is_delayed || kind == PE_IMPORTS_DELAYED);
        while (pe_next_symbol(&walk)) {
            if (walk.name && kind == PE_IMPORTS_STATIC)
                note_symbol(module, walk.name, source);
        }
    }
    if (walk.damaged && !module->problem)
        module->problem = format("the import table is damaged");
}

static void read_image(struct module_graph *graph, struct module *module, const pe_image *image)
{
    pe_export symbol;
    const char *own_name = pe_exported_dll_name(image);
    const struct runtime_kind *kind = own_name ? runtime_named(own_name) : NULL;
    module->is_stand_in = kind && !(pe_find_export(image, "_errno", &symbol) && !symbol.forwarder);
    module->kind = module->is_stand_in ? NULL : kind;
    module->is_heap_dll = pe_find_export(image, PE_STARTUP_SYMBOL, &symbol);
    module->is_il_only = pe_is_il_only(image);
    if (!module->is_il_only && (!pe_machine_is_supported(image) || image->is_64 != graph->is_64)) {
        module->problem = format("built for another processor");
        return;
    }
    if (!kind && !module->is_system && !module->is_heap_dll)
        module->static_runtime = static_runtime_in(image);
    read_imports(graph, module, image, PE_IMPORTS_STATIC);
    read_imports(graph, module, image, PE_IMPORTS_DELAYED);
}

/* Programs unpack their own DLLs into the Temp folder there. */
static bool is_under_windows(const struct module_graph *graph, const wchar_t *wide_path)
{
    char *path = narrow(wide_path);
    const char *rest = starts_with(path, graph->windows_folder) ? path + strlen(graph->windows_folder) : "";
    bool is_under = rest[0] == '\\' && !starts_with(rest, "\\Temp\\");
    free(path);
    return is_under;
}

static void read_dll(struct module_graph *graph, struct module *module)
{
    wchar_t *path = search_path(graph->folders, module->name);
    if (!path) {
        module->problem = format("not found");
        return;
    }
    struct image_file file;
    struct problem problem = open_image_file(&file, path, module->name);
    module->is_system = is_under_windows(graph, path);
    free(path);
    if (problem.exit_code) {
        module->problem = format("%s", problem.cause);
        return;
    }
    read_image(graph, module, &file.image);
    close_image_file(&file);
}

/* The loader's standard order, as a process of the program's architecture sees it. */
static void list_folders(struct module_graph *graph, const char *own_folder)
{
    wchar_t windows[MAX_PATH] = L"";
    GetSystemWindowsDirectoryW(windows, MAX_PATH);
    graph->windows_folder = narrow(windows);
    const char *system = graph->is_64 == PE_THIS_IS_64 ? "System32" : graph->is_64 ? "Sysnative" : "SysWOW64";
    graph->folders =
        format("%s;%s\\%s;%s;.", own_folder, graph->windows_folder, system, graph->windows_folder);
}

struct module_graph *read_module_graph(const struct image_file *root, const wchar_t *path)
{
    struct module_graph *graph = allocate_zeroed(1, sizeof *graph);
    char *folder = folder_of(path);
    graph->is_64 = root->image.is_64;
    list_folders(graph, folder);
    free(folder);

    graph->modules[0].name = narrow(wcsrchr(path, L'\\') + 1);
    graph->count = 1;
    graph->modules[0].is_system = is_under_windows(graph, path);
    read_image(graph, &graph->modules[0], &root->image);
    for (size_t i = 1; i < graph->count; i++)
        read_dll(graph, &graph->modules[i]);
    return graph;
}

void free_module_graph(struct module_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        free(graph->modules[i].name);
        free(graph->modules[i].problem);
    }
    free(graph->folders);
    free(graph->windows_folder);
    free(graph);
}
