#include "sample.h"

#include <string.h>

static void make_headers(struct sample *sample)
{
    size_t fixed_size = sample->is_64 ? 112 : 96;
    sample->dos = (pe_dos_header *)sample->bytes;
    sample->file = (pe_file_header *)(sample->bytes + SAMPLE_NT_OFFSET);
    sample->optional = (pe_optional_header *)(sample->file + 1);
    sample->directories = (pe_directory *)((uint8_t *)sample->optional + fixed_size);
    sample->directory_count = (pe_u32 *)sample->directories - 1;
    sample->section = (pe_section *)(sample->directories + PE_DIRECTORY_COUNT);

    *sample->dos = (pe_dos_header){.magic = PE_DOS_MAGIC, .nt_offset = SAMPLE_NT_OFFSET};
    *sample->file = (pe_file_header){
        .signature = PE_NT_SIGNATURE,
        .machine = sample->is_64 ? PE_MACHINE_X64 : PE_MACHINE_X86,
        .section_count = 1,
        .optional_size = (uint16_t)(fixed_size + PE_DIRECTORY_COUNT * sizeof(pe_directory)),
        .characteristics = PE_FILE_EXECUTABLE,
    };
    *sample->optional = (pe_optional_header){
        .magic = sample->is_64 ? PE_MAGIC_64 : PE_MAGIC_32,
        .image_base_field = sample->is_64 ? SAMPLE_BASE : (uint64_t)SAMPLE_BASE << 32,
        .section_alignment = 0x1000,
        .file_alignment = 0x200,
        .image_size = SAMPLE_IMAGE_SIZE,
        .headers_size = SAMPLE_HEADERS_SIZE,
        .subsystem = PE_SUBSYSTEM_CONSOLE,
    };
    sample->directory_count->value = PE_DIRECTORY_COUNT;
    *sample->section = (pe_section){.name = ".data",
                                    .virtual_size = SAMPLE_SECTION_SIZE,
                                    .rva = SAMPLE_RVA,
                                    .raw_size = SAMPLE_SECTION_SIZE,
                                    .raw_offset = SAMPLE_HEADERS_SIZE};
}

void set_sample_entry(const struct sample *sample, uint32_t table_rva, unsigned index, uint64_t value)
{
    size_t size = sample->is_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    memcpy((uint8_t *)sample->data + (table_rva - SAMPLE_RVA) + index * size, &value, size);
}

static void add_import(const struct sample *sample, unsigned table, unsigned index, uint64_t entry)
{
    uint32_t offset = table * (uint32_t)sizeof sample->data->names[0];
    set_sample_entry(sample, SAMPLE_RVA_OF(names) + offset, index, entry);
    set_sample_entry(sample, SAMPLE_RVA_OF(slots) + offset, index, entry);
}

static const struct sample_section contents = {
    .imports = {{SAMPLE_RVA_OF(names[0]), 0, 0, SAMPLE_RVA_OF(first), SAMPLE_RVA_OF(slots[0])},
                {SAMPLE_RVA_OF(names[1]), 0, 0, SAMPLE_RVA_OF(second), SAMPLE_RVA_OF(slots[1])}},
    .delayed = {{.attributes = PE_DELAY_USES_RVAS,
                 .dll_rva = SAMPLE_RVA_OF(late),
                 .slots_rva = SAMPLE_RVA_OF(slots[2]),
                 .names_rva = SAMPLE_RVA_OF(names[2])}},
    .alpha = "\0\0alpha",
    .beta = "\0\0beta",
    .gamma = "\0\0gamma",
    .first = "first.dll",
    .second = "second.dll",
    .late = "late.dll",
    .exports = {.dll_rva = SAMPLE_RVA_OF(own_name),
                .function_count = 2,
                .name_count = 2,
                .functions_rva = SAMPLE_RVA_OF(export_rvas),
                .names_rva = SAMPLE_RVA_OF(export_names),
                .name_indexes_rva = SAMPLE_RVA_OF(export_indexes)},
    .export_rvas = {SAMPLE_RVA_OF(target), SAMPLE_CODE_RVA},
    .export_names = {SAMPLE_RVA_OF(code), SAMPLE_RVA_OF(relay)},
    .export_indexes = {1, 0},
    .own_name = "sample.dll",
    .code = "code",
    .relay = "relay",
    .target = "other.name",
};

void make_sample(struct sample *sample, bool is_64)
{
    *sample = (struct sample){.is_64 = is_64};
    make_headers(sample);
    sample->data = (struct sample_section *)(sample->bytes + SAMPLE_HEADERS_SIZE);
    *sample->data = contents;
    add_import(sample, 0, 0, SAMPLE_RVA_OF(alpha));
    add_import(sample, 0, 1, (uint64_t)1 << (is_64 ? 63 : 31) | SAMPLE_ORDINAL);
    add_import(sample, 1, 0, SAMPLE_RVA_OF(beta));
    add_import(sample, 2, 0, SAMPLE_RVA_OF(gamma));

    pe_directory *directories = sample->directories;
    directories[PE_DIRECTORY_IMPORT] = (pe_directory){SAMPLE_RVA_OF(imports), sizeof contents.imports};
    directories[PE_DIRECTORY_DELAY_IMPORT] = (pe_directory){SAMPLE_RVA_OF(delayed), sizeof contents.delayed};
    directories[PE_DIRECTORY_DEBUG] = (pe_directory){SAMPLE_RVA_OF(debug), sizeof contents.debug};
    directories[PE_DIRECTORY_CLR] = (pe_directory){SAMPLE_RVA_OF(clr), sizeof contents.clr};
    directories[PE_DIRECTORY_EXPORT] =
        (pe_directory){SAMPLE_RVA_OF(exports), sizeof contents - offsetof(struct sample_section, exports)};
}
