#include "pe/image.h"

enum {
    /* Where the directories start in the optional header; their count is the field before. */
    DIRECTORIES_OFFSET_32 = 96,
    DIRECTORIES_OFFSET_64 = 112,
    /* PE32 keeps its image base in the upper half of the field. */
    IMAGE_BASE_SHIFT_32 = 32,
};

static bool holds(const pe_image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->size && size <= image->size - offset;
}

static pe_status read_file_header(pe_image *image)
{
    const pe_dos_header *dos = (const pe_dos_header *)image->bytes;
    if (!holds(image, 0, sizeof dos->magic) || ((const pe_u16 *)image->bytes)->value != PE_DOS_MAGIC)
        return PE_NOT_PE;
    if (!holds(image, 0, sizeof *dos) || !holds(image, dos->nt_offset, sizeof *image->file))
        return PE_TRUNCATED;
    image->file = (const pe_file_header *)(image->bytes + dos->nt_offset);
    return image->file->signature == PE_NT_SIGNATURE ? PE_OK : PE_NOT_PE;
}

static pe_status read_optional_header(pe_image *image)
{
    const uint8_t *start = (const uint8_t *)(image->file + 1);
    uint32_t size = image->file->optional_size;
    if (!holds(image, (size_t)(start - image->bytes), size))
        return PE_TRUNCATED;
    if (size < sizeof *image->optional)
        return PE_MALFORMED;
    image->optional = (const pe_optional_header *)start;
    image->is_64 = image->optional->magic == PE_MAGIC_64;

    uint32_t fixed_size = image->is_64 ? DIRECTORIES_OFFSET_64 : DIRECTORIES_OFFSET_32;
    if ((!image->is_64 && image->optional->magic != PE_MAGIC_32) || size < fixed_size)
        return PE_MALFORMED;
    uint32_t count = ((const pe_u32 *)(start + fixed_size) - 1)->value;
    image->directories = (const pe_directory *)(start + fixed_size);
    image->directory_count = count < PE_DIRECTORY_COUNT ? count : PE_DIRECTORY_COUNT;
    return image->directory_count * sizeof(pe_directory) <= size - fixed_size ? PE_OK : PE_MALFORMED;
}

static pe_status read_sections(pe_image *image)
{
    const uint8_t *start = (const uint8_t *)image->optional + image->file->optional_size;
    image->sections = (const pe_section *)start;
    image->section_count = image->file->section_count;
    if (image->section_count > PE_MAX_SECTIONS)
        return PE_MALFORMED;
    if (!holds(image, (size_t)(start - image->bytes), image->section_count * sizeof(pe_section)))
        return PE_TRUNCATED;

    for (uint32_t i = 0; i < image->section_count; i++) {
        const pe_section *section = &image->sections[i];
        if ((uint64_t)section->rva + pe_section_extent(section) > UINT32_MAX)
            return PE_MALFORMED;
        if (image->layout == PE_LAYOUT_FILE && section->raw_size != 0 &&
            !holds(image, section->raw_offset, section->raw_size))
            return PE_TRUNCATED;
    }
    return PE_OK;
}

pe_status pe_open(pe_image *image, const void *bytes, size_t size, pe_layout layout)
{
    image->bytes = bytes;
    image->size = size;
    image->layout = layout;
    pe_status status = read_file_header(image);
    if (status == PE_OK)
        status = read_optional_header(image);
    return status == PE_OK ? read_sections(image) : status;
}

pe_status pe_open_module(pe_image *image, const void *base)
{
    const pe_dos_header *dos = base;
    if (dos == NULL || dos->magic != PE_DOS_MAGIC)
        return PE_NOT_PE;
    const pe_file_header *file = (const pe_file_header *)((const uint8_t *)base + dos->nt_offset);
    if (file->signature != PE_NT_SIGNATURE)
        return PE_NOT_PE;
    return pe_open(image, base, ((const pe_optional_header *)(file + 1))->image_size, PE_LAYOUT_MAPPED);
}

pe_directory pe_get_directory(const pe_image *image, pe_directory_index index)
{
    return (uint32_t)index < image->directory_count ? image->directories[index] : (pe_directory){0, 0};
}

void pe_set_directory(const pe_image *image, pe_directory_index index, pe_directory directory)
{
    if ((uint32_t)index < image->directory_count)
        ((pe_directory *)image->directories)[index] = directory;
}

uint32_t pe_section_extent(const pe_section *section)
{
    return section->virtual_size != 0 ? section->virtual_size : section->raw_size;
}

const pe_section *pe_section_at(const pe_image *image, uint32_t rva)
{
    for (uint32_t i = 0; i < image->section_count; i++) {
        const pe_section *section = &image->sections[i];
        if (rva >= section->rva && rva - section->rva < pe_section_extent(section))
            return section;
    }
    return NULL;
}

static const uint8_t *span_within(const uint8_t *start, size_t size, size_t offset, size_t *available)
{
    *available = offset < size ? size - offset : 0;
    return offset < size ? start + offset : NULL;
}

const uint8_t *pe_span(const pe_image *image, uint32_t rva, size_t *available)
{
    if (image->layout == PE_LAYOUT_MAPPED)
        return span_within(image->bytes, image->size, rva, available);
    const pe_section *section = pe_section_at(image, rva);
    if (section != NULL && section->raw_size != 0)
        return span_within(image->bytes + section->raw_offset, section->raw_size, rva - section->rva,
                           available);
    size_t headers = image->optional->headers_size;
    return span_within(image->bytes, headers < image->size ? headers : image->size, rva, available);
}

const void *pe_records(const pe_image *image, uint32_t rva, size_t count, size_t size)
{
    size_t available;
    const uint8_t *start = pe_span(image, rva, &available);
    return count <= available / size ? start : NULL;
}

const char *pe_string(const pe_image *image, uint32_t rva, size_t limit, size_t *length)
{
    size_t available;
    const char *text = (const char *)pe_span(image, rva, &available);
    for (size_t i = 0; i < available && i < limit; i++) {
        if (text[i] == '\0') {
            if (length != NULL)
                *length = i;
            return text;
        }
    }
    return NULL;
}

uint64_t pe_preferred_base(const pe_image *image)
{
    uint64_t field = image->optional->image_base_field;
    return image->is_64 ? field : field >> IMAGE_BASE_SHIFT_32;
}

bool pe_is_il_only(const pe_image *image)
{
    uint32_t rva = pe_get_directory(image, PE_DIRECTORY_CLR).rva;
    const pe_clr_header *header = rva != 0 ? pe_records(image, rva, 1, sizeof *header) : NULL;
    return header != NULL && (header->flags & PE_CLR_IL_ONLY) != 0;
}

static int fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool pe_names_dll(const char *path, const char *dll)
{
    const char *name = path;
    for (; *path != '\0'; path++) {
        if (*path == '\\' || *path == '/')
            name = path + 1;
    }
    while (*name != '\0' && fold_case(*name) == fold_case(*dll)) {
        name++;
        dll++;
    }
    return *name == '\0' && *dll == '\0';
}
