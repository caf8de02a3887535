/* A graft is a new import table for a program: one of our DLLs first, then everything it imported before.
 * The same bytes serve in a suspended process and in a section added to a file:
 *
 *     pe_graft_record | our descriptor | old descriptors | zeros | symbol name | DLL name | options
 *                     ^ the import directory points here */
#pragma once

#include "pe/image.h"

/* Importing this from a heap DLL asks it to redirect the process as it starts. */
#define PE_STARTUP_SYMBOL "crtheap_autostart"

typedef struct PE_RECORD {
    uint64_t magic;
    uint64_t names[2]; /* our name table: one entry and its end, at either pointer size */
    uint64_t slots[2];
    pe_directory old_imports, old_bound_imports, old_slots;
    uint32_t old_checksum;
    uint32_t options_offset; /* from the start of this record */
    uint32_t options_length;
} pe_graft_record;

#define PE_GRAFT_MAGIC 0x0170616568747263ULL /* "crtheap", then the layout's version */

typedef struct {
    const pe_import_descriptor *descriptors; /* the old ones to keep */
    uint32_t descriptor_count;
    const char *dll;
    const char *options;
} pe_graft;

/* Sets the descriptors to those before the end mark among the `size` bytes of `table`. False when there is no
 * end mark within the limit on imported DLLs. */
bool pe_graft_keep(pe_graft *graft, const void *table, size_t size);

uint32_t pe_graft_size(const pe_graft *graft);

/* Fills `block`, pe_graft_size zeroed bytes that will lie at `rva`, and points the headers of `image` at it.
 * The headers are writable and have an import directory entry. */
void pe_graft_apply(const pe_graft *graft, const pe_image *image, void *block, uint32_t rva);

/* Puts back what pe_graft_apply changed in the writable headers of `image`. */
void pe_graft_undo(const pe_graft_record *record, const pe_image *image);

/* The graft inside a patched image, or NULL. Its options end inside the image. */
const pe_graft_record *pe_find_graft(const pe_image *image);

static inline const char *pe_graft_options(const pe_graft_record *record)
{
    return (const char *)record + record->options_offset;
}
