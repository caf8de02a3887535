#include "host/modules.h"

#include "pe/exports.h"
#include "pe/imports.h"

#include <string.h>
#include <windows.h>
#include <winternl.h>

typedef void(NTAPI *loader_visitor)(LDR_DATA_TABLE_ENTRY *entry, void *context, BOOLEAN *stop);

/* Unlike the documented enumerations, this one keeps modules from being unloaded during the walk. */
NTSYSAPI NTSTATUS NTAPI LdrEnumerateLoadedModules(void *reserved, loader_visitor visit, void *context);

struct visitor {
    bool (*visit)(const struct host_module *module, void *context);
    void *context;
};

static void NTAPI visit_entry(LDR_DATA_TABLE_ENTRY *entry, void *context, BOOLEAN *stop)
{
    const struct visitor *visitor = context;
    pe_image image;
    if (pe_open_module(&image, entry->DllBase) != PE_OK)
        return;
    const struct host_module module = {entry->DllBase, image.size, entry->FullDllName.Buffer};
    *stop = !visitor->visit(&module, visitor->context);
}

void host_each_module(bool (*visit)(const struct host_module *module, void *context), void *context)
{
    DWORD last_error = GetLastError();
    LdrEnumerateLoadedModules(NULL, visit_entry, &(struct visitor){visit, context});
    SetLastError(last_error);
}

/* Asks the memory manager, because the loader's answer can need its lock and callers may hold their own. */
void *host_module_at(const void *address)
{
    DWORD last_error = GetLastError();
    MEMORY_BASIC_INFORMATION region;
    bool is_image = VirtualQuery(address, &region, sizeof region) != 0 && region.Type == MEM_IMAGE;
    SetLastError(last_error);
    return is_image ? region.AllocationBase : NULL;
}

void *host_own_export(const void *module, const char *name)
{
    pe_image image;
    pe_export found;
    if (module == NULL || pe_open_module(&image, module) != PE_OK || !pe_find_export(&image, name, &found) ||
        found.forwarder != NULL)
        return NULL;
    return (void *)((uintptr_t)module + found.rva);
}

/* A stand-in that bears a runtime's name but forwards to another has no errno of its own. */
const struct runtime_kind *host_runtime_kind(const void *module)
{
    pe_image image;
    if (module == NULL || pe_open_module(&image, module) != PE_OK)
        return NULL;
    const char *name = pe_exported_dll_name(&image);
    const struct runtime_kind *kind = name != NULL ? runtime_named(name) : NULL;
    return kind != NULL && host_own_export(module, "_errno") != NULL ? kind : NULL;
}

static void *runtime_behind(const pe_import_walk *import)
{
    void *module = host_module_at(*pe_slot(import));
    return host_runtime_kind(module) != NULL ? module : NULL;
}

/* Goes by bound addresses, since two loaded runtimes can share a name. Of several, errno's is the one. */
static void *imported_runtime(const pe_image *image)
{
    void *first = NULL;
    pe_import_walk walk;
    pe_walk_imports(&walk, image, PE_IMPORTS_STATIC);
    while (pe_next_dll(&walk)) {
        if (runtime_imported_as(walk.dll) == NULL)
            continue;
        while (pe_next_symbol(&walk)) {
            bool is_errno = walk.name != NULL && strcmp(walk.name, "_errno") == 0;
            void *runtime = is_errno || first == NULL ? runtime_behind(&walk) : NULL;
            if (runtime != NULL && is_errno)
                return runtime;
            if (first == NULL)
                first = runtime;
        }
    }
    return first;
}

void *host_runtime_of(const void *module)
{
    if (host_runtime_kind(module) != NULL)
        return (void *)(uintptr_t)module;
    pe_image image;
    return module != NULL && pe_open_module(&image, module) == PE_OK ? imported_runtime(&image) : NULL;
}

void *host_callers_runtime(const void *caller)
{
    void *runtime = caller != NULL ? host_runtime_of(host_module_at(caller)) : NULL;
    return runtime != NULL ? runtime : host_runtime_of(GetModuleHandleW(NULL));
}

bool host_is_wine_builtin(const void *module)
{
    static const char mark[] = "Wine builtin DLL";
    return memcmp((const char *)module + sizeof(IMAGE_DOS_HEADER), mark, sizeof mark - 1) == 0;
}
