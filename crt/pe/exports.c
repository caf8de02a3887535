#include "pe/exports.h"

#include <string.h>

static const pe_export_header *export_header(const pe_image *image)
{
    uint32_t rva = pe_get_directory(image, PE_DIRECTORY_EXPORT).rva;
    return rva != 0 ? pe_records(image, rva, 1, sizeof(pe_export_header)) : NULL;
}

const char *pe_exported_dll_name(const pe_image *image)
{
    const pe_export_header *header = export_header(image);
    if (header == NULL || header->dll_rva == 0)
        return NULL;
    return pe_string(image, header->dll_rva, PE_MAX_EXPORT_NAME, NULL);
}

bool pe_export_at(const pe_image *image, uint32_t index, pe_export *found)
{
    const pe_export_header *header = export_header(image);
    if (header == NULL || index >= header->name_count)
        return false;
    const pe_u32 *names = pe_records(image, header->names_rva, header->name_count, sizeof *names);
    const pe_u16 *indexes = pe_records(image, header->name_indexes_rva, header->name_count, sizeof *indexes);
    const pe_u32 *rvas = pe_records(image, header->functions_rva, header->function_count, sizeof *rvas);
    if (names == NULL || indexes == NULL || rvas == NULL || indexes[index].value >= header->function_count)
        return false;

    found->name = pe_string(image, names[index].value, PE_MAX_EXPORT_NAME, NULL);
    found->rva = rvas[indexes[index].value].value;
    pe_directory directory = pe_get_directory(image, PE_DIRECTORY_EXPORT);
    bool forwards = found->rva >= directory.rva && found->rva - directory.rva < directory.size;
    found->forwarder = forwards ? pe_string(image, found->rva, PE_MAX_EXPORT_NAME, NULL) : NULL;
    return found->name != NULL && found->rva < image->optional->image_size &&
           (!forwards || found->forwarder != NULL);
}

bool pe_find_export(const pe_image *image, const char *name, pe_export *found)
{
    const pe_export_header *header = export_header(image);
    uint32_t low = 0;
    uint32_t high = header != NULL ? header->name_count : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (!pe_export_at(image, middle, found))
            return false;
        int order = strcmp(name, found->name);
        if (order == 0)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}
