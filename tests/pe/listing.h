/* An import table as text, such as "first.dll(alpha #7) second.dll(beta)", ending in "!" when it is damaged.
 */
#pragma once

#include "base/text.h"
#include "pe/imports.h"

static inline const char *list_imports(const pe_image *image, pe_import_kind kind)
{
    static char buffer[256];
    struct text text = TEXT_IN(buffer);
    text_add(&text, "");
    pe_import_walk walk;
    pe_walk_imports(&walk, image, kind);
    while (pe_next_dll(&walk)) {
        text_add(&text, walk.dll_count > 1 ? " " : "");
        text_add(&text, walk.dll);
        text_add(&text, "(");
        for (const char *gap = ""; pe_next_symbol(&walk); gap = " ") {
            text_add(&text, gap);
            text_add(&text, walk.name ? walk.name : "#");
            if (!walk.name)
                text_add_unsigned(&text, walk.ordinal);
        }
        text_add(&text, ")");
    }
    text_add(&text, walk.damaged ? "!" : "");
    return buffer;
}
