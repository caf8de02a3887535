/* The records of the PE format, as in Microsoft's "PE Format" specification.
 *
 * They are packed because a file may put them at any offset, and declared here rather than taken from
 * <winnt.h> so that this folder builds on any little-endian host. */
#pragma once

#include <stdint.h>

#define PE_RECORD __attribute__((packed, may_alias))

enum {
    PE_DOS_MAGIC = 0x5A4D,
    PE_NT_SIGNATURE = 0x4550,
    PE_MAGIC_32 = 0x10B,
    PE_MAGIC_64 = 0x20B,
};

enum {
    PE_MACHINE_X86 = 0x14C,
    PE_MACHINE_ARM = 0x1C0,
    PE_MACHINE_THUMB = 0x1C2,
    PE_MACHINE_ARMNT = 0x1C4,
    PE_MACHINE_X64 = 0x8664,
    PE_MACHINE_ARM64EC = 0xA641,
    PE_MACHINE_ARM64X = 0xA64E,
    PE_MACHINE_ARM64 = 0xAA64,
};

enum { PE_FILE_EXECUTABLE = 0x2, PE_FILE_DLL = 0x2000 };
enum { PE_SUBSYSTEM_GUI = 2, PE_SUBSYSTEM_CONSOLE = 3 };
enum { PE_DLL_FORCE_INTEGRITY = 0x80 };
enum { PE_CLR_IL_ONLY = 0x1 };
enum { PE_DELAY_USES_RVAS = 0x1 };

#define PE_SECTION_INITIALIZED 0x00000040U
#define PE_SECTION_EXECUTE 0x20000000U
#define PE_SECTION_READ 0x40000000U
#define PE_SECTION_WRITE 0x80000000U

typedef enum {
    PE_DIRECTORY_EXPORT = 0,
    PE_DIRECTORY_IMPORT = 1,
    PE_DIRECTORY_EXCEPTION = 3,
    PE_DIRECTORY_CERTIFICATE = 4, /* holds a file offset, not an RVA */
    PE_DIRECTORY_DEBUG = 6,
    PE_DIRECTORY_BOUND_IMPORT = 11,
    PE_DIRECTORY_IAT = 12,
    PE_DIRECTORY_DELAY_IMPORT = 13,
    PE_DIRECTORY_CLR = 14,
    PE_DIRECTORY_COUNT = 16,
} pe_directory_index;

typedef struct PE_RECORD {
    uint16_t magic;
    uint8_t dos_fields[58];
    uint32_t nt_offset;
} pe_dos_header;

typedef struct PE_RECORD {
    uint32_t signature;
    uint16_t machine;
    uint16_t section_count;
    uint32_t timestamp;
    uint32_t symbols_offset;
    uint32_t symbol_count;
    uint16_t optional_size;
    uint16_t characteristics;
} pe_file_header;

/* The part of the optional header that PE32 and PE32+ lay out alike. */
typedef struct PE_RECORD {
    uint16_t magic;
    uint8_t linker_major, linker_minor;
    uint32_t code_size, initialized_size, uninitialized_size;
    uint32_t entry_point;
    uint32_t code_base;
    uint64_t image_base_field; /* read it with pe_preferred_base */
    uint32_t section_alignment, file_alignment;
    uint16_t versions[6];
    uint32_t win32_version;
    uint32_t image_size, headers_size;
    uint32_t checksum;
    uint16_t subsystem, dll_characteristics;
} pe_optional_header;

typedef struct PE_RECORD {
    uint32_t rva, size;
} pe_directory;

typedef struct PE_RECORD {
    char name[8]; /* not terminated when all eight are used */
    uint32_t virtual_size, rva;
    uint32_t raw_size, raw_offset;
    uint32_t relocations_offset, lines_offset;
    uint16_t relocation_count, line_count;
    uint32_t characteristics;
} pe_section;

typedef struct PE_RECORD {
    uint32_t names_rva; /* may be 0: then the slots hold the names until they are bound */
    uint32_t timestamp;
    uint32_t forwarder_chain;
    uint32_t dll_rva;
    uint32_t slots_rva;
} pe_import_descriptor;

typedef struct PE_RECORD {
    uint32_t attributes;
    uint32_t dll_rva;
    uint32_t handle_rva;
    uint32_t slots_rva;
    uint32_t names_rva;
    uint32_t bound_rva, unload_rva, timestamp;
} pe_delay_descriptor;

typedef struct PE_RECORD {
    uint32_t flags, timestamp, version;
    uint32_t dll_rva;
    uint32_t first_ordinal;
    uint32_t function_count, name_count;
    uint32_t functions_rva, names_rva, name_indexes_rva;
} pe_export_header;

typedef struct PE_RECORD {
    uint32_t flags, timestamp, version, type;
    uint32_t size, rva, raw_offset;
} pe_debug_entry;

typedef struct PE_RECORD {
    uint32_t size, runtime_version;
    pe_directory metadata;
    uint32_t flags;
} pe_clr_header;

/* Plain numbers at any alignment. */
typedef struct PE_RECORD {
    uint16_t value;
} pe_u16;

typedef struct PE_RECORD {
    uint32_t value;
} pe_u32;

typedef struct PE_RECORD {
    uint64_t value;
} pe_u64;
