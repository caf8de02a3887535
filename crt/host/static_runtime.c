#include "host/static_runtime.h"

#include "host/runtime_names.h"
#include "pe/imports.h"

enum { VISUAL_STUDIO_2012_LINKER = 11 };

static bool imports_runtime(const pe_image *image)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, PE_IMPORTS_STATIC);
    while (pe_next_dll(&walk)) {
        if (runtime_imported_as(walk.dll) != NULL)
            return true;
    }
    return false;
}

enum static_runtime static_runtime_in(const pe_image *image)
{
    if (imports_runtime(image) || !pe_imports_symbol(image, "HeapAlloc"))
        return STATIC_RUNTIME_NONE;
    bool is_recent = image->optional->linker_major >= VISUAL_STUDIO_2012_LINKER;
    if (!pe_imports_symbol(image, "HeapCreate") || (is_recent && pe_imports_symbol(image, "GetProcessHeap")))
        return STATIC_RUNTIME_PROCESS_HEAP;
    return STATIC_RUNTIME_OWN_HEAP;
}
