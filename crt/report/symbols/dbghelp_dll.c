#include "report/symbols/dbghelp_dll.h"

#include <stdbool.h>

#define IMPORT(member, name) \
    (functions->member = (__typeof__(functions->member))(void (*)(void))GetProcAddress(dll, name))

static bool load(struct dbghelp *functions)
{
    HMODULE dll = LoadLibraryExW(L"dbghelp.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!dll)
        return false;
    bool knows_inlines = IMPORT(first_inline, "SymQueryInlineTrace") &&
                         IMPORT(inline_function, "SymFromInlineContextW") &&
                         IMPORT(inline_line, "SymGetLineFromInlineContextW");
    if (knows_inlines)
        IMPORT(inline_count, "SymAddrIncludeInlineTrace");
    return IMPORT(set_options, "SymSetOptions") && IMPORT(initialize, "SymInitializeW") &&
           IMPORT(load_module, "SymLoadModuleExW") && IMPORT(module_info, "SymGetModuleInfoW64") &&
           IMPORT(function, "SymFromAddrW") && IMPORT(line, "SymGetLineFromAddrW64") &&
           IMPORT(undecorate, "UnDecorateSymbolName");
}

const struct dbghelp *dbghelp(void)
{
    static struct dbghelp functions;
    static bool loaded;
    loaded = loaded || load(&functions);
    return loaded ? &functions : NULL;
}
