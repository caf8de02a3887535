/* PDB files, through dbghelp. Each module has a session of its own, named by its `struct module_file`. */
#include "report/names.h"
#include "report/symbols/dbghelp_dll.h"
#include "report/symbols/sources.h"

#include <string.h>

/* Any base will do that a 32-bit dbghelp can hold. */
enum { SESSION_BASE = 0x10000000 };

struct named_symbol {
    SYMBOL_INFOW info;
    wchar_t rest_of_name[MAX_SYM_NAME];
};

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
static bool load_pdb(struct report *report, struct module_file *file)
{
    struct arena *arena = &report->arena;
    const struct dbghelp *help = dbghelp();
    if (!help) {
        report_warn(report, arena_print(arena, "dbghelp.dll cannot be loaded, so no PDB was read for %s",
                                        name_printable(arena, file->path)));
        return false;
    }
    help->set_options(SYMOPT_LOAD_LINES | SYMOPT_FAIL_CRITICAL_ERRORS | SYMOPT_NO_PROMPTS |
                      SYMOPT_EXACT_SYMBOLS | SYMOPT_INCLUDE_32BIT_MODULES);
    const char *folder = arena_copy(arena, file->path, (size_t)(path_base_name(file->path) - file->path));
    IMAGEHLP_MODULEW64 module = {.SizeOfStruct = sizeof(module)};
    return help->initialize(file, widened(arena, folder), FALSE) &&
           help->load_module(file, NULL, widened(arena, file->path), NULL, SESSION_BASE,
                             file->image.optional->image_size, NULL, 0) &&
           help->module_info(file, SESSION_BASE, &module) && module.SymType == SymPdb;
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
        file->pdb_loaded = names_a_pdb(&file->image) && load_pdb(lookup->report, file);
    file->pdb_tried = true;
    if (!file->pdb_loaded)
        return false;

    const struct dbghelp *help = dbghelp();
    DWORD64 address = SESSION_BASE + (DWORD64)lookup->rva;
    struct named_symbol symbol = {.info = {.SizeOfStruct = sizeof(symbol.info), .MaxNameLen = MAX_SYM_NAME}};
    IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof(line)};
    DWORD64 into_function;
    DWORD into_line;

    DWORD inlined = help->inline_count ? help->inline_count(file, address) : 0;
    DWORD context;
    DWORD frame_index;
    if (inlined > 0 && help->first_inline(file, address, 0, address, address, &context, &frame_index)) {
        for (; inlined > 0 && help->inline_function(file, address, context, &into_function, &symbol.info);
             inlined--) {
            add(lookup, &symbol,
                help->inline_line(file, address, context, 0, &into_line, &line) ? &line : NULL);
            context++;
        }
    }
    if (help->function(file, address, &into_function, &symbol.info))
        add(lookup, &symbol, help->line(file, address, &into_line, &line) ? &line : NULL);
    return lookup->frame->symbols != NULL;
}
