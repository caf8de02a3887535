/* The places that a name may come from. Each `find` adds to the frame what it knows, and says whether it did.
 */
#pragma once

#include "pe/image.h"
#include "report/report.h"

#include <wchar.h>

/* A module's file, mapped until the command ends, and what each source has made of it. */
struct module_file {
    const char *path;
    bool usable; /* it is the file that was loaded; if not, the rest is empty */
    pe_image image;
    struct backtrace_state *backtrace;
    bool pdb_tried, pdb_loaded;
    bool exports_listed;
    struct list exports; /* of pe_export, by address */
};

struct lookup {
    struct report *report;
    struct frame *frame;
    struct module_file *file;
    uint32_t rva; /* inside the instruction that called or faulted */
};

bool find_in_dwarf(struct lookup *lookup);
bool find_in_pdb(struct lookup *lookup);
bool find_in_coff_symbols(struct lookup *lookup);
bool find_in_exports(struct lookup *lookup);

/* As frame_add_symbol, for a function name that may be mangled. */
struct symbol *lookup_add(struct lookup *lookup, const char *function, const char *file, uint32_t line);

/* Exports and COFF symbols have no size, and the address may be in a later function that has no name. On x64
 * the unwind table can tell. `start` is an RVA. */
enum function_verdict { FUNCTION_HOLDS_IT, FUNCTION_MAY_HOLD_IT, FUNCTION_ENDS_BEFORE_IT };
enum function_verdict judge_function(const struct lookup *lookup, uint32_t start);

wchar_t *widened(struct arena *arena, const char *text);
char *narrowed(struct arena *arena, const wchar_t *text);
