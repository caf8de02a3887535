/* A small, sound PE file made in memory, for tests to read and to damage. */
#pragma once

#include "pe/image.h"

enum {
    SAMPLE_NT_OFFSET = 0x80,
    SAMPLE_HEADERS_SIZE = 0x200,
    SAMPLE_SECTION_SIZE = 0x400,
    SAMPLE_SIZE = SAMPLE_HEADERS_SIZE + SAMPLE_SECTION_SIZE,
    SAMPLE_BASE = 0x400000,
    SAMPLE_RVA = 0x1000,
    SAMPLE_IMAGE_SIZE = 0x2000,
    SAMPLE_ORDINAL = 7,
    SAMPLE_CODE_RVA = SAMPLE_RVA + 0x3F0,
};

/* The one section. It imports "alpha" and an ordinal from first.dll and "beta" from second.dll, delay-loads
 * "gamma" from late.dll, and as sample.dll exports "code" and the forwarder "relay". */
struct PE_RECORD sample_section {
    pe_import_descriptor imports[3];
    pe_delay_descriptor delayed[2];
    pe_debug_entry debug;
    pe_clr_header clr;
    uint64_t names[3][3], slots[3][3];
    char alpha[8], beta[8], gamma[8];
    char first[12], second[12], late[12];
    pe_export_header exports;
    uint32_t export_rvas[2], export_names[2];
    uint16_t export_indexes[2];
    char own_name[12], code[8], relay[8], target[12];
};

#define SAMPLE_RVA_OF(member) ((uint32_t)(SAMPLE_RVA + offsetof(struct sample_section, member)))

/* The pointers lead into `bytes`, so a sample is never copied. */
struct sample {
    uint8_t bytes[SAMPLE_SIZE];
    bool is_64;
    pe_dos_header *dos;
    pe_file_header *file;
    pe_optional_header *optional;
    pe_u32 *directory_count;
    pe_directory *directories;
    pe_section *section;
    struct sample_section *data;
};

void make_sample(struct sample *sample, bool is_64);

/* Sets an entry of a name table or of the slots, at the sample's pointer size. */
void set_sample_entry(const struct sample *sample, uint32_t table_rva, unsigned index, uint64_t value);
