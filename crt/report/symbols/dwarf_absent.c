/* Takes the place of dwarf.c in a build that may not download libbacktrace. */
#include "report/symbols/sources.h"

bool find_in_dwarf(struct lookup *lookup)
{
    static char warning[] = "this crtheap.exe was built without libbacktrace, so it cannot read gcc's debug "
                            "information; configure it with -DCRTHEAP_DOWNLOADS=ON";
    static bool warned;
    /* MinGW linkers keep a COFF symbol table unless they strip the image. */
    if (!warned && lookup->file->image.file->symbol_count > 0 && !lookup->frame->module->is_runtime) {
        report_warn(lookup->report, warning);
        warned = true;
    }
    return false;
}

bool find_in_coff_symbols(struct lookup *lookup)
{
    (void)lookup;
    return false;
}
