/* A bounds-checked view of a PE32 or PE32+ image, as a file's bytes or as the loader mapped it.
 *
 * Nothing in this folder allocates or needs a C runtime. */
#pragma once

#include "pe/format.h"

#include <stdbool.h>
#include <stddef.h>

/* Far above real use; it keeps every lookup by RVA short. */
enum { PE_MAX_SECTIONS = 256 };

typedef enum { PE_OK, PE_NOT_PE, PE_TRUNCATED, PE_MALFORMED } pe_status;

typedef enum { PE_LAYOUT_FILE, PE_LAYOUT_MAPPED } pe_layout;

/* Every pointer lies within bytes[0, size), which the caller keeps alive. In a file, so does the raw data
 * of every section. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    pe_layout layout;
    bool is_64;
    const pe_file_header *file;
    const pe_optional_header *optional;
    const pe_directory *directories;
    uint32_t directory_count;
    const pe_section *sections;
    uint32_t section_count;
} pe_image;

/* A mapped image may be given in part, such as its headers alone. */
pe_status pe_open(pe_image *image, const void *bytes, size_t size, pe_layout layout);

/* Opens a module loaded in this process, taking its size from its own headers. */
pe_status pe_open_module(pe_image *image, const void *base);

/* Zeros when the image has no such directory. */
pe_directory pe_get_directory(const pe_image *image, pe_directory_index index);

/* For an image whose headers are writable. Does nothing when it has no entry for that directory. */
void pe_set_directory(const pe_image *image, pe_directory_index index, pe_directory directory);

/* The bytes from `rva` on, with in `*available` how many are contiguous; NULL and 0 outside the image. */
const uint8_t *pe_span(const pe_image *image, uint32_t rva, size_t *available);

/* `count` records of `size` bytes at `rva`, or NULL unless all are inside the image. */
const void *pe_records(const pe_image *image, uint32_t rva, size_t count, size_t size);

/* The text at `rva`, or NULL unless it ends inside the image within `limit` bytes. `length` may be NULL. */
const char *pe_string(const pe_image *image, uint32_t rva, size_t limit, size_t *length);

/* The bytes that a section takes in memory, before alignment. */
uint32_t pe_section_extent(const pe_section *section);

/* NULL when no section holds `rva`. */
const pe_section *pe_section_at(const pe_image *image, uint32_t rva);

uint64_t pe_preferred_base(const pe_image *image);

/* True for a .NET image that holds no native code. */
bool pe_is_il_only(const pe_image *image);

/* True for x64 and x86, the machines that crtheap is built for. */
static inline bool pe_machine_is_supported(const pe_image *image)
{
    return image->file->machine == (image->is_64 ? PE_MACHINE_X64 : PE_MACHINE_X86);
}

static inline bool pe_is_dll(const pe_image *image)
{
    return (image->file->characteristics & PE_FILE_DLL) != 0;
}

/* The size of one import slot. */
static inline uint32_t pe_pointer_size(const pe_image *image)
{
    return image->is_64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* Whether the last component of `path` is `dll`, ignoring ASCII case as the loader does. */
bool pe_names_dll(const char *path, const char *dll);
