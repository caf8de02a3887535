#include "pe/patch.h"

#include <string.h>

#include "base/bits.h"
#include "os/os.h"

enum { MAX_FILE_ALIGNMENT = 65536, CHECKSUM_BITS = 16 };

static uint64_t round_up(uint64_t value, uint32_t alignment)
{
    return (value + alignment - 1) & ~(uint64_t)(alignment - 1);
}

static uint32_t offset_in(const pe_image *image, const void *address)
{
    return (uint32_t)((const uint8_t *)address - image->bytes);
}

static uint32_t section_table_end(const pe_image *image)
{
    return offset_in(image, image->sections + image->section_count);
}

struct extents {
    uint64_t headers_end; /* in the file, as are the sections' raw data */
    uint64_t raw_end;
    uint64_t virtual_end;
};

static struct extents measure(const pe_image *image)
{
    uint32_t headers = image->optional->headers_size;
    struct extents extents = {headers, headers, headers};
    for (uint32_t i = 0; i < image->section_count; i++) {
        const pe_section *section = &image->sections[i];
        uint64_t raw_end = (uint64_t)section->raw_offset + section->raw_size;
        uint64_t virtual_end = (uint64_t)section->rva + pe_section_extent(section);
        if (section->raw_size != 0 && section->raw_offset < extents.headers_end)
            extents.headers_end = section->raw_offset;
        if (section->raw_size != 0 && raw_end > extents.raw_end)
            extents.raw_end = raw_end;
        if (virtual_end > extents.virtual_end)
            extents.virtual_end = virtual_end;
    }
    return extents;
}

static bool is_blank(const uint8_t *bytes, size_t size)
{
    while (size > 0 && bytes[size - 1] == 0)
        size--;
    return size == 0;
}

/* When nothing can follow the section table, the headers move down over the MS-DOS stub, which Windows never
 * runs. Unlike making the headers longer, that changes no offset in the file. */
static bool find_header_room(pe_patch *patch, uint64_t headers_end)
{
    const pe_image *image = patch->image;
    uint32_t table_end = section_table_end(image);
    patch->nt_offset = offset_in(image, image->file);
    if (table_end + sizeof(pe_section) <= headers_end &&
        is_blank(image->bytes + table_end, sizeof(pe_section)))
        return true;
    if (patch->nt_offset < sizeof(pe_dos_header) + sizeof(pe_section))
        return false;
    patch->nt_offset -= (uint32_t)sizeof(pe_section);
    return true;
}

static bool place_section(pe_patch *patch, struct extents extents)
{
    const pe_optional_header *optional = patch->image->optional;
    uint32_t size = pe_graft_size(&patch->graft);
    uint64_t rva = round_up(extents.virtual_end, optional->section_alignment);
    uint64_t raw_offset = round_up(extents.raw_end, optional->file_alignment);
    uint64_t raw_size = round_up(size, optional->file_alignment);
    /* The loader maps an image aligned to less than a page just as it lies in the file. */
    bool is_misplaced = optional->section_alignment < OS_PAGE && rva != raw_offset;
    if (is_misplaced || round_up(rva + size, optional->section_alignment) > INT32_MAX ||
        raw_offset + raw_size > INT32_MAX)
        return false;

    patch->section = (pe_section){
        .name = {'.', 'c', 'r', 't', 'h', 'e', 'a', 'p'},
        .virtual_size = size,
        .rva = (uint32_t)rva,
        .raw_size = (uint32_t)raw_size,
        .raw_offset = (uint32_t)raw_offset,
        .characteristics = PE_SECTION_INITIALIZED | PE_SECTION_READ | PE_SECTION_WRITE,
    };
    patch->trailing_offset = (uint32_t)extents.raw_end;
    patch->head_size = (uint32_t)(raw_offset + raw_size);
    return true;
}

static bool layout_is_sound(const pe_image *image, struct extents extents)
{
    uint32_t file_alignment = image->optional->file_alignment;
    return is_power_of_two(image->optional->section_alignment) && is_power_of_two(file_alignment) &&
           file_alignment >= sizeof(uint16_t) && file_alignment <= MAX_FILE_ALIGNMENT &&
           offset_in(image, image->file) >= sizeof(pe_dos_header) &&
           section_table_end(image) <= extents.headers_end && extents.raw_end <= image->size &&
           image->directory_count > PE_DIRECTORY_IMPORT;
}

static bool keep_imports(pe_patch *patch)
{
    size_t available;
    uint32_t rva = pe_get_directory(patch->image, PE_DIRECTORY_IMPORT).rva;
    const uint8_t *table = pe_span(patch->image, rva, &available);
    return rva == 0 || pe_graft_keep(&patch->graft, table, available);
}

pe_patch_status pe_plan_patch(pe_patch *patch, const pe_image *image, const char *dll, const char *options)
{
    *patch = (pe_patch){.image = image, .graft = {.dll = dll, .options = options}};
    struct extents extents = measure(image);
    if (!layout_is_sound(image, extents) || !keep_imports(patch))
        return PE_PATCH_MALFORMED;
    if (image->section_count == PE_MAX_SECTIONS || !find_header_room(patch, extents.headers_end) ||
        !place_section(patch, extents))
        return PE_PATCH_NO_ROOM;
    patch->checksum_offset =
        patch->nt_offset + (uint32_t)(sizeof(pe_file_header) + offsetof(pe_optional_header, checksum));
    return PE_PATCH_OK;
}

static uint32_t moved_offset(const pe_patch *patch, uint32_t offset)
{
    return offset >= patch->trailing_offset ? offset + (patch->head_size - patch->trailing_offset) : offset;
}

static void move_debug_data(const pe_patch *patch, uint8_t *head)
{
    pe_directory directory = pe_get_directory(patch->image, PE_DIRECTORY_DEBUG);
    size_t count = directory.size / sizeof(pe_debug_entry);
    const pe_debug_entry *entries = pe_records(patch->image, directory.rva, count, sizeof *entries);
    if (!entries || offset_in(patch->image, entries) < section_table_end(patch->image))
        return;
    pe_debug_entry *copies = (pe_debug_entry *)(head + offset_in(patch->image, entries));
    for (size_t i = 0; i < count; i++)
        copies[i].raw_offset = moved_offset(patch, entries[i].raw_offset);
}

static void add_section(const pe_patch *patch, uint8_t *head)
{
    const pe_image *image = patch->image;
    size_t nt_size = section_table_end(image) - offset_in(image, image->file);
    memcpy(head + patch->nt_offset, image->file, nt_size);
    memcpy(head + patch->nt_offset + nt_size, &patch->section, sizeof patch->section);
    ((pe_dos_header *)head)->nt_offset = patch->nt_offset;

    pe_file_header *file = (pe_file_header *)(head + patch->nt_offset);
    pe_optional_header *optional = (pe_optional_header *)(file + 1);
    file->section_count++;
    file->symbols_offset = moved_offset(patch, file->symbols_offset);
    optional->initialized_size += patch->section.raw_size;
    optional->image_size =
        (uint32_t)round_up(patch->section.rva + patch->section.virtual_size, optional->section_alignment);
}

void pe_write_patch(const pe_patch *patch, uint8_t *head)
{
    memcpy(head, patch->image->bytes, patch->trailing_offset);
    move_debug_data(patch, head);
    add_section(patch, head);

    pe_image copy;
    pe_open(&copy, head, patch->head_size, PE_LAYOUT_FILE);
    pe_directory certificate = pe_get_directory(&copy, PE_DIRECTORY_CERTIFICATE);
    certificate.rva = moved_offset(patch, certificate.rva);
    pe_set_directory(&copy, PE_DIRECTORY_CERTIFICATE, certificate);
    pe_graft_apply(&patch->graft, &copy, head + patch->section.raw_offset, patch->section.rva);
}

uint16_t pe_add_to_checksum(uint16_t sum, const void *bytes, size_t size)
{
    const pe_u16 *words = bytes;
    uint64_t total = sum;
    for (size_t i = 0; i < size / sizeof *words; i++)
        total += words[i].value;
    if (size % sizeof *words != 0)
        total += ((const uint8_t *)bytes)[size - 1];
    while (total > UINT16_MAX)
        total = (total & UINT16_MAX) + (total >> CHECKSUM_BITS);
    return (uint16_t)total;
}
