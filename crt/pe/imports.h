/* Walks the imports or the delay-load imports of an image:
 *
 *     pe_import_walk walk;
 *     pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
 *     while (pe_next_dll(&walk))
 *         while (pe_next_symbol(&walk))
 *             use(walk.dll, walk.name, walk.slot_rva);
 *
 * A walk takes time linear in the image's size whatever the tables claim. */
#pragma once

#include "pe/image.h"

/* Stated limits, far above real use. A table that passes one counts as damaged. */
enum { PE_MAX_IMPORTED_DLLS = 4096, PE_MAX_DLL_NAME = 1024 };

typedef enum { PE_IMPORTS_STATIC, PE_IMPORTS_DELAYED } pe_import_kind;

typedef struct {
    /* Set by pe_next_dll. */
    const char *dll;
    uint32_t dll_count; /* so far, this one included */

    /* Set by pe_next_symbol. In a mapped image with no name table, `name` is NULL and `ordinal` is 0: the
     * loader has overwritten them, and only the address in the slot tells what was imported. */
    const char *name; /* NULL when imported by ordinal */
    uint16_t ordinal;
    uint32_t slot_rva; /* pe_pointer_size bytes, inside the image */
    bool is_bound;     /* a name table shows that a static slot has been filled in */

    /* The walk ended early at something out of bounds or past a limit. */
    bool damaged;

    /* Private. */
    const pe_image *image;
    pe_import_kind kind;
    uint32_t next_descriptor, next_name, next_slot; /* RVAs; a descriptor or slot of 0 is the end */
    uint32_t address_bias;                          /* old delay tables hold addresses, not RVAs */
    size_t budget;                                  /* bytes that may still be read */
} pe_import_walk;

void pe_walk_imports(pe_import_walk *walk, const pe_image *image, pe_import_kind kind);
bool pe_next_dll(pe_import_walk *walk);
bool pe_next_symbol(pe_import_walk *walk);

/* The current symbol's slot, for a module of this process. Its page is usually read-only. */
static inline void **pe_slot(const pe_import_walk *walk)
{
    return (void **)(uintptr_t)(walk->image->bytes + walk->slot_rva);
}

/* Moves on to the next import called `name`, from any DLL. */
bool pe_seek_symbol(pe_import_walk *walk, const char *name);

/* Whether the static import table lists `name`, from any DLL. */
bool pe_imports_symbol(const pe_image *image, const char *name);

/* Whether the whole static import table can be read. */
bool pe_imports_are_sound(const pe_image *image);
