/* PDB files, through dbghelp. Each module has a session of its own, named by its `struct module_file`. */
#include "report/names.h"
#include "report/symbols/sources.h"

#include <string.h>
#include <windows.h>

#include <dbghelp.h>

/* Any base will do that a 32-bit dbghelp can hold. */
enum { SESSION_BASE = 0x10000000 };

struct named_symbol {
    SYMBOL_INFOW info;
    wchar_t rest_of_name[MAX_SYM_NAME];
};

/* MinGW's headers, and its x86 import library, lack these. */
static struct {
    DWORD(WINAPI *count)(HANDLE, DWORD64);
    BOOL(WINAPI *first_context)(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD *, DWORD *);
    BOOL(WINAPI *function)(HANDLE, DWORD64, ULONG, DWORD64 *, SYMBOL_INFOW *);
    BOOL(WINAPI *line)(HANDLE, DWORD64, ULONG, DWORD64, DWORD *, IMAGEHLP_LINEW64 *);
} inlines;

#define IMPORT(pointer, name) \
    ((pointer) = (__typeof__(pointer))(void (*)(void))GetProcAddress(GetModuleHandleW(L"dbghelp.dll"), name))

static bool import_inline_functions(void)
{
    return inlines.line || (IMPORT(inlines.count, "SymAddrIncludeInlineTrace") &&
                            IMPORT(inlines.first_context, "SymQueryInlineTrace") &&
                            IMPORT(inlines.function, "SymFromInlineContextW") &&
                            IMPORT(inlines.line, "SymGetLineFromInlineContextW"));
}

static bool names_a_pdb(const pe_image *image)
{
    pe_directory directory = pe_get_directory(image, PE_DIRECTORY_DEBUG);
    size_t count = directory.size / sizeof(pe_debug_entry);
    const pe_debug_entry *entries = pe_records(image, directory.rva, count, sizeof(*entries));
    for (size_t i = 0; entries && i < count; i++) {
        if (entries[i].type == IMAGE_DEBUG_TYPE_CODEVIEW)
            return true;
    }
    return false;
}

/* dbghelp looks where the linker wrote the PDB, and beside the module. Naming a folder keeps it from symbol
 * servers. */
static bool load_pdb(struct arena *arena, struct module_file *file)
{
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_FAIL_CRITICAL_ERRORS | SYMOPT_NO_PROMPTS | SYMOPT_EXACT_SYMBOLS |
                  SYMOPT_INCLUDE_32BIT_MODULES);
    const char *folder = arena_copy(arena, file->path, (size_t)(path_base_name(file->path) - file->path));
    IMAGEHLP_MODULEW64 module = {.SizeOfStruct = sizeof(module)};
    return SymInitializeW(file, widened(arena, folder), FALSE) &&
           SymLoadModuleExW(file, NULL, widened(arena, file->path), NULL, SESSION_BASE,
                            file->image.optional->image_size, NULL, 0) &&
           SymGetModuleInfoW64(file, SESSION_BASE, &module) && module.SymType == SymPdb;
}

static void add(struct lookup *lookup, const struct named_symbol *symbol, const IMAGEHLP_LINEW64 *line)
{
    struct arena *arena = &lookup->report->arena;
    lookup_add(lookup, narrowed(arena, symbol->info.Name), line ? narrowed(arena, line->FileName) : NULL,
               line ? line->LineNumber : 0);
}

bool find_in_pdb(struct lookup *lookup)
{
    struct module_file *file = lookup->file;
    if (!file->pdb_tried)
        file->pdb_loaded = names_a_pdb(&file->image) && load_pdb(&lookup->report->arena, file);
    file->pdb_tried = true;
    if (!file->pdb_loaded)
        return false;

    DWORD64 address = SESSION_BASE + (DWORD64)lookup->rva;
    struct named_symbol symbol = {.info = {.SizeOfStruct = sizeof(symbol.info), .MaxNameLen = MAX_SYM_NAME}};
    IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof(line)};
    DWORD64 into_function;
    DWORD into_line;

    DWORD inlined = import_inline_functions() ? inlines.count(file, address) : 0;
    DWORD context;
    DWORD frame_index;
    if (inlined > 0 && inlines.first_context(file, address, 0, address, address, &context, &frame_index)) {
        for (; inlined > 0 && inlines.function(file, address, context, &into_function, &symbol.info);
             inlined--) {
            add(lookup, &symbol, inlines.line(file, address, context, 0, &into_line, &line) ? &line : NULL);
            context++;
        }
    }
    if (SymFromAddrW(file, address, &into_function, &symbol.info))
        add(lookup, &symbol, SymGetLineFromAddrW64(file, address, &into_line, &line) ? &line : NULL);
    return lookup->frame->symbols != NULL;
}
