#include "pe/graft.h"

#include <string.h>

#include "pe/imports.h"

enum { ADDED_DESCRIPTORS = 2 }; /* ours and the end mark */

bool pe_graft_keep(pe_graft *graft, const void *table, size_t size)
{
    const pe_import_descriptor *descriptors = table;
    for (uint32_t i = 0; i < size / sizeof *descriptors && i <= PE_MAX_IMPORTED_DLLS; i++) {
        if (descriptors[i].dll_rva == 0 || descriptors[i].slots_rva == 0) {
            graft->descriptors = descriptors;
            graft->descriptor_count = i;
            return true;
        }
    }
    return false;
}

static uint32_t table_size(const pe_graft *graft)
{
    return (graft->descriptor_count + ADDED_DESCRIPTORS) * (uint32_t)sizeof(pe_import_descriptor);
}

uint32_t pe_graft_size(const pe_graft *graft)
{
    return (uint32_t)(sizeof(pe_graft_record) + table_size(graft) + sizeof(pe_u16) +
                      sizeof PE_STARTUP_SYMBOL + strlen(graft->dll) + 1 + strlen(graft->options) + 1);
}

/* Returns the offset that follows the string. */
static uint32_t put_string(uint8_t *block, uint32_t offset, const char *string)
{
    size_t size = strlen(string) + 1;
    memcpy(block + offset, string, size);
    return offset + (uint32_t)size;
}

static void write_block(const pe_graft *graft, pe_graft_record *record, uint32_t rva)
{
    uint8_t *block = (uint8_t *)record;
    uint32_t hint_offset = (uint32_t)sizeof *record + table_size(graft);
    uint32_t dll_offset = put_string(block, hint_offset + (uint32_t)sizeof(pe_u16), PE_STARTUP_SYMBOL);
    record->options_offset = put_string(block, dll_offset, graft->dll);
    put_string(block, record->options_offset, graft->options);
    record->options_length = (uint32_t)strlen(graft->options);
    record->magic = PE_GRAFT_MAGIC;
    record->names[0] = record->slots[0] = rva + hint_offset;

    pe_import_descriptor *table = (pe_import_descriptor *)(record + 1);
    table[0].names_rva = rva + (uint32_t)offsetof(pe_graft_record, names);
    table[0].slots_rva = rva + (uint32_t)offsetof(pe_graft_record, slots);
    table[0].dll_rva = rva + dll_offset;
    for (uint32_t i = 0; i < graft->descriptor_count; i++) {
        table[i + 1] = graft->descriptors[i];
        if (table[i + 1].names_rva != 0)
            table[i + 1].timestamp = 0; /* no longer bound in advance */
    }
}

/* The loader makes the slots writable while it binds them. With no directory of slots it takes the section of
 * the import table, which is about to move, so that section has to be named. */
static pe_directory slots_directory(const pe_image *image)
{
    pe_directory slots = pe_get_directory(image, PE_DIRECTORY_IAT);
    const pe_section *section = pe_section_at(image, pe_get_directory(image, PE_DIRECTORY_IMPORT).rva);
    if (slots.rva != 0 || section == NULL)
        return slots;
    return (pe_directory){section->rva, pe_section_extent(section)};
}

void pe_graft_apply(const pe_graft *graft, const pe_image *image, void *block, uint32_t rva)
{
    pe_graft_record *record = block;
    write_block(graft, record, rva);
    record->old_imports = pe_get_directory(image, PE_DIRECTORY_IMPORT);
    record->old_bound_imports = pe_get_directory(image, PE_DIRECTORY_BOUND_IMPORT);
    record->old_slots = pe_get_directory(image, PE_DIRECTORY_IAT);
    record->old_checksum = image->optional->checksum;

    pe_set_directory(image, PE_DIRECTORY_IAT, slots_directory(image));
    pe_set_directory(image, PE_DIRECTORY_BOUND_IMPORT, (pe_directory){0, 0});
    pe_set_directory(image, PE_DIRECTORY_IMPORT,
                     (pe_directory){rva + (uint32_t)sizeof *record, table_size(graft)});
    ((pe_optional_header *)image->optional)->checksum = 0;
}

void pe_graft_undo(const pe_graft_record *record, const pe_image *image)
{
    pe_set_directory(image, PE_DIRECTORY_IMPORT, record->old_imports);
    pe_set_directory(image, PE_DIRECTORY_BOUND_IMPORT, record->old_bound_imports);
    pe_set_directory(image, PE_DIRECTORY_IAT, record->old_slots);
    ((pe_optional_header *)image->optional)->checksum = record->old_checksum;
}

const pe_graft_record *pe_find_graft(const pe_image *image)
{
    uint32_t table_rva = pe_get_directory(image, PE_DIRECTORY_IMPORT).rva;
    if (table_rva < sizeof(pe_graft_record))
        return NULL;
    size_t available;
    const uint8_t *block = pe_span(image, table_rva - (uint32_t)sizeof(pe_graft_record), &available);
    const pe_graft_record *record = (const pe_graft_record *)block;
    if (available < sizeof *record || record->magic != PE_GRAFT_MAGIC)
        return NULL;
    uint64_t end = (uint64_t)record->options_offset + record->options_length;
    return end < available && block[end] == 0 ? record : NULL;
}
