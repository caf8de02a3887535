#include "listing.h"
#include "pe/patch.h"
#include "widths.h"

#define PATCHED_IMPORTS "heap.dll(" PE_STARTUP_SYMBOL ") first.dll(alpha #7) second.dll(beta)"

enum { ADDED_SIZE = 0x200 };

static pe_patch_status plan_status(void)
{
    pe_patch patch;
    pe_image image = open_sample();
    return pe_plan_patch(&patch, &image, "heap.dll", "");
}

static pe_image patch_sample(void)
{
    static uint8_t head[SAMPLE_SIZE + ADDED_SIZE];
    struct sample before = sample;
    pe_image image = open_sample();
    pe_patch patch;
    assert_int_equal(pe_plan_patch(&patch, &image, "heap.dll", "stats tolerant"), PE_PATCH_OK);
    assert_int_equal(patch.trailing_offset, SAMPLE_SIZE);
    assert_int_equal(patch.head_size, sizeof head);
    pe_write_patch(&patch, memset(head, 0, sizeof head));
    assert_memory_equal(sample.bytes, before.bytes, SAMPLE_SIZE);

    pe_image copy;
    assert_int_equal(pe_open(&copy, head, sizeof head, PE_LAYOUT_FILE), PE_OK);
    assert_ptr_equal(head + patch.checksum_offset,
                     (const uint8_t *)copy.optional + offsetof(pe_optional_header, checksum));
    return copy;
}

static void our_dll_comes_first_in_a_new_section(void **state)
{
    (void)state;
    pe_image original = open_sample();
    pe_image copy = patch_sample();
    assert_string_equal(list_imports(&copy, PE_IMPORTS_STATIC), PATCHED_IMPORTS);
    assert_memory_equal(copy.bytes + SAMPLE_HEADERS_SIZE, sample.data, SAMPLE_SECTION_SIZE);
    assert_int_equal(copy.section_count, 2);
    assert_int_equal(copy.sections[1].rva, SAMPLE_IMAGE_SIZE);
    assert_false(copy.sections[1].characteristics & PE_SECTION_EXECUTE);
    assert_int_equal(copy.optional->image_size, SAMPLE_IMAGE_SIZE + 0x1000);
    assert_null(pe_find_graft(&original));
    assert_string_equal(pe_graft_options(pe_find_graft(&copy)), "stats tolerant");
}

static void a_program_with_no_imports_gets_ours(void **state)
{
    (void)state;
    sample.directories[PE_DIRECTORY_IMPORT] = (pe_directory){0, 0};
    pe_image copy = patch_sample();
    assert_string_equal(list_imports(&copy, PE_IMPORTS_STATIC), "heap.dll(" PE_STARTUP_SYMBOL ")");
}

static void bound_imports_are_dropped_and_the_slots_named(void **state)
{
    (void)state;
    sample.directories[PE_DIRECTORY_BOUND_IMPORT] = (pe_directory){SAMPLE_HEADERS_SIZE - 16, 16};
    sample.data->imports[0].timestamp = UINT32_MAX;
    pe_image copy = patch_sample();
    const pe_graft_record *record = pe_find_graft(&copy);
    assert_int_equal(((const pe_import_descriptor *)(record + 1))[1].timestamp, 0);
    assert_int_equal(pe_get_directory(&copy, PE_DIRECTORY_BOUND_IMPORT).rva, 0);
    assert_int_equal(pe_get_directory(&copy, PE_DIRECTORY_IAT).rva, SAMPLE_RVA);

    pe_graft_undo(record, &copy);
    assert_memory_equal(copy.directories, sample.directories, PE_DIRECTORY_COUNT * sizeof(pe_directory));
}

static void offsets_into_trailing_data_follow_it(void **state)
{
    (void)state;
    sample.file->symbols_offset = SAMPLE_SIZE;
    sample.data->debug.raw_offset = SAMPLE_SIZE + 8;
    sample.directories[PE_DIRECTORY_CERTIFICATE] = (pe_directory){SAMPLE_SIZE + 16, 8};
    pe_image copy = patch_sample();
    const pe_debug_entry *debug = pe_records(&copy, SAMPLE_RVA_OF(debug), 1, sizeof *debug);
    assert_int_equal(copy.file->symbols_offset, SAMPLE_SIZE + ADDED_SIZE);
    assert_int_equal(debug->raw_offset, SAMPLE_SIZE + ADDED_SIZE + 8);
    assert_int_equal(pe_get_directory(&copy, PE_DIRECTORY_CERTIFICATE).rva, SAMPLE_SIZE + ADDED_SIZE + 16);
}

static void bytes_after_the_section_table_are_kept(void **state)
{
    (void)state;
    uint8_t *spare = (uint8_t *)(sample.section + 1);
    size_t offset = (size_t)(spare - sample.bytes);
    memset(spare, 'x', SAMPLE_HEADERS_SIZE - offset);
    pe_image copy = patch_sample();
    assert_string_equal(list_imports(&copy, PE_IMPORTS_STATIC), PATCHED_IMPORTS);
    assert_memory_equal(copy.bytes + offset, spare, SAMPLE_SIZE - offset);
}

static void full_headers_with_no_stub_are_refused(void **state)
{
    (void)state;
    size_t size = (size_t)((uint8_t *)(sample.section + 1) - (uint8_t *)sample.file);
    memmove(sample.dos + 1, sample.file, size);
    sample.dos->nt_offset = sizeof *sample.dos;
    sample.bytes[sizeof *sample.dos + size] = 'x';
    assert_int_equal(plan_status(), PE_PATCH_NO_ROOM);
}

static void absurd_layouts_are_refused(void **state)
{
    (void)state;
    sample.optional->section_alignment = 0x200;
    assert_int_equal(plan_status(), PE_PATCH_NO_ROOM);
    sample.optional->section_alignment = 0x80000000;
    assert_int_equal(plan_status(), PE_PATCH_NO_ROOM);
    sample.optional->file_alignment = 0x40000000;
    assert_int_equal(plan_status(), PE_PATCH_MALFORMED);
    sample.optional->file_alignment = 0x200;
    sample.optional->headers_size = UINT32_MAX;
    assert_int_equal(plan_status(), PE_PATCH_MALFORMED);
}

static void the_checksum_carries_round_and_takes_an_odd_byte(void **state)
{
    (void)state;
    const uint8_t bytes[] = {0xFF, 0xFF, 0x02, 0x01, 0x05};
    assert_int_equal(pe_add_to_checksum(0, bytes, sizeof bytes), 0x0107);
    assert_int_equal(pe_add_to_checksum(pe_add_to_checksum(0, bytes, 2), bytes + 2, 3), 0x0107);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(our_dll_comes_first_in_a_new_section),
        SAMPLE_TEST(a_program_with_no_imports_gets_ours),
        SAMPLE_TEST(bound_imports_are_dropped_and_the_slots_named),
        SAMPLE_TEST(offsets_into_trailing_data_follow_it),
        SAMPLE_TEST(bytes_after_the_section_table_are_kept),
        SAMPLE_TEST(full_headers_with_no_stub_are_refused),
        SAMPLE_TEST(absurd_layouts_are_refused),
        SAMPLE_TEST(the_checksum_carries_round_and_takes_an_odd_byte),
    };
    return RUN_AT_BOTH_WIDTHS(tests);
}
