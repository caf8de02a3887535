#include <stdlib.h>

#include "listing.h"
#include "pe/exports.h"
#include "widths.h"

#define IMPORTS "first.dll(alpha #7) second.dll(beta)"

static pe_status sample_status(void)
{
    pe_image image;
    return pe_open(&image, sample.bytes, sizeof sample.bytes, PE_LAYOUT_FILE);
}

static const char *sample_imports(pe_import_kind kind)
{
    pe_image image = open_sample();
    return list_imports(&image, kind);
}

static pe_image map_sample(void)
{
    static uint8_t mapped[SAMPLE_IMAGE_SIZE];
    memcpy(mapped, sample.bytes, SAMPLE_HEADERS_SIZE);
    memcpy(mapped + SAMPLE_RVA, sample.data, SAMPLE_SECTION_SIZE);
    pe_image image;
    assert_int_equal(pe_open_module(&image, mapped), PE_OK);
    assert_int_equal(image.size, SAMPLE_IMAGE_SIZE);
    return image;
}

static void reads_the_headers(void **state)
{
    (void)state;
    pe_image image = open_sample();
    assert_int_equal(image.is_64, sample.is_64);
    assert_int_equal(pe_preferred_base(&image), SAMPLE_BASE);
    assert_true(pe_machine_is_supported(&image));
    assert_false(pe_is_dll(&image) || pe_is_il_only(&image));
    sample.data->clr.flags = PE_CLR_IL_ONLY;
    assert_true(pe_is_il_only(&image));
    sample.file->machine = sample.is_64 ? PE_MACHINE_X86 : PE_MACHINE_X64;
    assert_false(pe_machine_is_supported(&image));
}

static void every_cut_is_refused(void **state)
{
    (void)state;
    for (size_t size = 1; size < SAMPLE_SIZE; size++) {
        pe_image image;
        void *exact = memcpy(malloc(size), sample.bytes, size);
        assert_int_equal(pe_open(&image, exact, size, PE_LAYOUT_FILE), size < 2 ? PE_NOT_PE : PE_TRUNCATED);
        free(exact);
    }
}

static void names_what_is_wrong_with_the_headers(void **state)
{
    (void)state;
    sample.section->rva = UINT32_MAX - 1;
    assert_int_equal(sample_status(), PE_MALFORMED);
    sample.file->section_count = PE_MAX_SECTIONS;
    assert_int_equal(sample_status(), PE_TRUNCATED);
    sample.file->section_count = UINT16_MAX;
    assert_int_equal(sample_status(), PE_MALFORMED);
    sample.file->signature = 0x454E;
    assert_int_equal(sample_status(), PE_NOT_PE);
    sample.dos->nt_offset = UINT32_MAX;
    assert_int_equal(sample_status(), PE_TRUNCATED);
}

static void directories_stop_at_their_count(void **state)
{
    (void)state;
    sample.directory_count->value = UINT32_MAX;
    assert_int_equal(open_sample().directory_count, PE_DIRECTORY_COUNT);
    sample.directory_count->value = PE_DIRECTORY_IMPORT + 1;
    assert_string_equal(sample_imports(PE_IMPORTS_STATIC), IMPORTS);
    assert_string_equal(sample_imports(PE_IMPORTS_DELAYED), "");
}

static void records_and_strings_end_inside_the_section(void **state)
{
    (void)state;
    pe_image image = open_sample();
    uint32_t last = SAMPLE_RVA + SAMPLE_SECTION_SIZE - 1;
    assert_ptr_equal(pe_records(&image, last, 1, 1), sample.bytes + SAMPLE_SIZE - 1);
    assert_null(pe_records(&image, last, 1, 2));
    assert_null(pe_records(&image, SAMPLE_RVA, SIZE_MAX / 2 + 1, 2));
    assert_null(pe_records(&image, SAMPLE_RVA - 1, 1, 1));
    assert_string_equal(pe_string(&image, last, SIZE_MAX, NULL), "");
    sample.bytes[SAMPLE_SIZE - 1] = 'x';
    assert_null(pe_string(&image, last, SIZE_MAX, NULL));
    assert_null(pe_string(&image, SAMPLE_RVA_OF(late), strlen("late.dll"), NULL));
}

static void files_and_modules_have_the_same_imports(void **state)
{
    (void)state;
    const pe_image images[] = {open_sample(), map_sample()};
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(list_imports(&images[i], PE_IMPORTS_STATIC), IMPORTS);
        assert_string_equal(list_imports(&images[i], PE_IMPORTS_DELAYED), "late.dll(gamma)");
    }
}

static void finds_a_slot_and_whether_it_is_bound(void **state)
{
    (void)state;
    set_sample_entry(&sample, SAMPLE_RVA_OF(slots[1]), 0, 0x12345678);
    pe_image image = map_sample();
    pe_import_walk walk;
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    assert_true(pe_seek_symbol(&walk, "alpha") && !walk.is_bound);
    assert_true(pe_seek_symbol(&walk, "beta") && walk.is_bound);
    assert_int_equal(walk.slot_rva, SAMPLE_RVA_OF(slots[1]));
    assert_false(pe_seek_symbol(&walk, "alpha") || walk.damaged);
}

static void slots_hold_the_names_only_in_a_file(void **state)
{
    (void)state;
    sample.data->imports[0].names_rva = 0;
    pe_image mapped = map_sample();
    assert_string_equal(sample_imports(PE_IMPORTS_STATIC), IMPORTS);
    assert_string_equal(list_imports(&mapped, PE_IMPORTS_STATIC), "first.dll(#0 #0) second.dll(beta)");
}

static void old_delay_tables_hold_addresses(void **state)
{
    (void)state;
    pe_delay_descriptor *delay = sample.data->delayed;
    set_sample_entry(&sample, delay->names_rva, 0, SAMPLE_BASE + SAMPLE_RVA_OF(gamma));
    delay->attributes = 0;
    delay->dll_rva += SAMPLE_BASE;
    delay->names_rva += SAMPLE_BASE;
    delay->slots_rva += SAMPLE_BASE;
    assert_string_equal(sample_imports(PE_IMPORTS_DELAYED), "late.dll(gamma)");
}

static void damage_ends_the_walk(void **state)
{
    (void)state;
    set_sample_entry(&sample, SAMPLE_RVA_OF(names[1]), 0, SAMPLE_IMAGE_SIZE);
    assert_string_equal(sample_imports(PE_IMPORTS_STATIC), "first.dll(alpha #7) second.dll()!");
    sample.data->imports[1].dll_rva = UINT32_MAX;
    assert_string_equal(sample_imports(PE_IMPORTS_STATIC), "first.dll(alpha #7)!");
    sample.data->imports[0].slots_rva = SAMPLE_IMAGE_SIZE;
    assert_string_equal(sample_imports(PE_IMPORTS_STATIC), "first.dll()!");
    pe_image image = open_sample();
    assert_false(pe_imports_are_sound(&image));
}

/* Every descriptor shares one long table, so a walk with no budget would be quadratic. */
static void shared_tables_cost_no_more_than_the_file(void **state)
{
    (void)state;
    enum { DLLS = 4000, TABLE_OFFSET = 0x20000, SIZE = 0x100000 };
    sample.section->raw_size = sample.section->virtual_size = SIZE;
    sample.directories[PE_DIRECTORY_IMPORT].rva = SAMPLE_RVA + SAMPLE_SECTION_SIZE;
    uint8_t *bytes = memcpy(calloc(SAMPLE_HEADERS_SIZE + SIZE, 1), sample.bytes, SAMPLE_SIZE);
    for (size_t i = 0; i < DLLS; i++)
        ((pe_import_descriptor *)(bytes + SAMPLE_SIZE))[i] =
            (pe_import_descriptor){.dll_rva = SAMPLE_RVA_OF(first), .slots_rva = SAMPLE_RVA + TABLE_OFFSET};
    memset(bytes + SAMPLE_HEADERS_SIZE + TABLE_OFFSET, 0xFF, SIZE - TABLE_OFFSET - sizeof(uint64_t));

    pe_image image;
    pe_import_walk walk;
    assert_int_equal(pe_open(&image, bytes, SAMPLE_HEADERS_SIZE + SIZE, PE_LAYOUT_FILE), PE_OK);
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    assert_false(pe_seek_symbol(&walk, "absent"));
    assert_true(walk.damaged);
    assert_int_equal(walk.dll_count, 2);
    free(bytes);
}

static void finds_exports_and_forwarders(void **state)
{
    (void)state;
    pe_image image = open_sample();
    pe_export found;
    assert_string_equal(pe_exported_dll_name(&image), "sample.dll");
    assert_true(pe_find_export(&image, "code", &found) && !found.forwarder);
    assert_int_equal(found.rva, SAMPLE_CODE_RVA);
    assert_true(pe_find_export(&image, "relay", &found));
    assert_string_equal(found.forwarder, "other.name");
    assert_false(pe_find_export(&image, "cod", &found) || pe_find_export(&image, "zeta", &found));
    assert_false(pe_export_at(&image, 2, &found));
}

static void damaged_exports_are_not_found(void **state)
{
    (void)state;
    pe_image image = open_sample();
    pe_export found;
    sample.data->export_indexes[0] = 2;
    assert_false(pe_export_at(&image, 0, &found));
    assert_true(pe_export_at(&image, 1, &found));
    sample.data->exports.name_count = UINT32_MAX;
    assert_false(pe_export_at(&image, 1, &found));
}

static void dll_names_ignore_folder_and_case(void **state)
{
    (void)state;
    assert_true(pe_names_dll("C:\\a/b\\KERNEL32.dll", "kernel32.DLL"));
    assert_false(pe_names_dll("xkernel32.dll", "kernel32.dll") || pe_names_dll("kernel32", "kernel32.dll"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAMPLE_TEST(reads_the_headers),
        SAMPLE_TEST(every_cut_is_refused),
        SAMPLE_TEST(names_what_is_wrong_with_the_headers),
        SAMPLE_TEST(directories_stop_at_their_count),
        SAMPLE_TEST(records_and_strings_end_inside_the_section),
        SAMPLE_TEST(files_and_modules_have_the_same_imports),
        SAMPLE_TEST(finds_a_slot_and_whether_it_is_bound),
        SAMPLE_TEST(slots_hold_the_names_only_in_a_file),
        SAMPLE_TEST(old_delay_tables_hold_addresses),
        SAMPLE_TEST(damage_ends_the_walk),
        SAMPLE_TEST(shared_tables_cost_no_more_than_the_file),
        SAMPLE_TEST(finds_exports_and_forwarders),
        SAMPLE_TEST(damaged_exports_are_not_found),
        SAMPLE_TEST(dll_names_ignore_folder_and_case),
    };
    return RUN_AT_BOTH_WIDTHS(tests);
}
