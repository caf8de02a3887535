/* Makes a copy of a program's file that has a graft in a new last section:
 *
 *     headers and sections | padding | the graft's section | trailing data
 *     `--------------------- the head --------------------'
 *
 * The caller copies the trailing data, which may be far larger than memory. */
#pragma once

#include "pe/graft.h"

typedef enum { PE_PATCH_OK, PE_PATCH_NO_ROOM, PE_PATCH_MALFORMED } pe_patch_status;

typedef struct {
    const pe_image *image;
    pe_graft graft;
    pe_section section;
    uint32_t nt_offset;       /* of the copy's headers */
    uint32_t trailing_offset; /* in the original */
    uint32_t head_size;
    uint32_t checksum_offset;
} pe_patch;

/* `image` has the file layout, and outlives `patch`, as do the strings. */
pe_patch_status pe_plan_patch(pe_patch *patch, const pe_image *image, const char *dll, const char *options);

/* Fills `head`, head_size zeroed bytes. Its checksum is left at zero. */
void pe_write_patch(const pe_patch *patch, uint8_t *head);

/* A file's checksum is its size plus this sum of its bytes, which starts at zero. Every piece but the last
 * has an even size. */
uint16_t pe_add_to_checksum(uint16_t sum, const void *bytes, size_t size);
