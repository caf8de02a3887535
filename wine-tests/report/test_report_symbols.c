/* Frames get their names from each kind of debug information. */
#include "pe/image.h"
#include "report/stream.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

/* Only the x64 unwind table proves that an address lies inside an export. */
#define EXPORT(name) (sizeof(void *) == 8 ? "#0 " name : "#0 near " name)

static const char *report_of(const char *program, const char *arguments)
{
    struct run run = run_command("crtheap.exe check -- \"%s\" %s", program, arguments);
    assert_exit_code(run, 23);
    return run.err;
}

static void dwarf_5_gives_lines_and_inlined_functions(void **state)
{
    (void)state;
    const char *report = report_of(bin_path("report_leaky.exe"), "leak 0");
    assert_contains(report, "#0 make_inline ");
    assert_contains(report, "leaky.c:100 (report_leaky.exe+0x");
    assert_contains(report, ", inlined)\n    #1 lose_small ");
    assert_contains(report, "leaky.c:200 (report_leaky.exe+0x");
    assert_contains(report, "leaky.c:500 (report_leaky.exe+0x");
    assert_lacks(report, "crtheapd");
    assert_lacks(report, "CRTStartup");
}

static void cxx_names_are_demangled(void **state)
{
    (void)state;
    const char *report = report_of(bin_path("report_leaky_cxx.exe"), "");
    assert_contains(report, " shop::cart<int>::lose(unsigned int) ");
    assert_contains(report, "leaky.cpp:100 (");
    assert_lacks(report, " _Z");
}

static void a_pdb_gives_lines_and_inlined_functions(void **state)
{
    (void)state;
    const char *report = report_of(bin_path("report_leaky_msvc.exe"), "");
    assert_contains(report, "leaky_msvc.cpp:100 (report_leaky_msvc.exe+0x");
    assert_contains(report, ", inlined)\n    #1 shop::lose ");
    assert_contains(report, "leaky_msvc.cpp:200 (report_leaky_msvc.exe+0x");
}

static void a_program_without_lines_keeps_its_function_names(void **state)
{
    (void)state;
    assert_contains(report_of(bin_path("report_leaky_no_lines.exe"), "leak 0"),
                    "#0 lose_tree (report_leaky_no_lines.exe+0x");
}

static void an_unloaded_dll_with_a_strange_name_resolves(void **state)
{
    (void)state;
    copy_file(bin_path("report_plugin.dll"), "plug&in \xE6\x97\xA5\xE2\x80\xAE.dll");
    struct run run = run_command("crtheap.exe check -- \"%s\" plugin 0", bin_path("report_leaky.exe"));
    assert_contains(run.out, "unloaded");
    assert_contains(run.err, "plugin.c:100 (plug&in \xE6\x97\xA5\\u202E.dll+0x");
}

static void a_stripped_dll_is_named_by_its_exports(void **state)
{
    (void)state;
    copy_file(bin_path("report_plugin_stripped.dll"), "plugin.dll");
    const char *report = report_of(bin_path("report_leaky.exe"), "replaced-plugin 0");
    assert_contains(report, EXPORT("shop::cart(int) (plugin.dll+0x"));
    assert_contains(report, EXPORT("shop::basket (plugin.dll+0x"));
}

static void a_replaced_dll_gives_offsets_and_not_wrong_names(void **state)
{
    (void)state;
    copy_file(bin_path("report_plugin.dll"), "plugin.dll");
    copy_file(bin_path("report_plugin_stripped.dll"), "other.dll");
    const char *report = report_of(bin_path("report_leaky.exe"), "replaced-plugin 0");
    assert_true(DeleteFileW(L"other.dll"));
    assert_contains(report, "#0 (plugin.dll+0x");
    assert_contains(report, "plugin.dll has changed since it was loaded");
}

/* Reports a leak made at the entry point of a file, which does not have to run. */
static const char *report_on_entry_point(const char *name)
{
    size_t size;
    const char *path = bin_path(name);
    const char *bytes = read_file(path, &size);
    pe_image image;
    assert_int_equal(pe_open(&image, bytes, size, PE_LAYOUT_FILE), PE_OK);
    assert_int_not_equal(pe_pointer_size(&image), sizeof(void *));

    struct stream stream = {0};
    stream_add_process(&stream, 1, name);
    struct findings_module module = {.id = 1,
                                     .image_size = image.optional->image_size,
                                     .time_stamp = image.file->timestamp,
                                     .checksum = image.optional->checksum};
    stream_add(&stream, FINDINGS_MODULE, &module, sizeof(module), path, strlen(path));
    stream_add_stack(&stream, 1, AT(1, image.optional->entry_point + 1));
    stream_add_leak(&stream, FINDING_DIRECT_LEAK, 1, 1);
    stream_add_end(&stream, FINDINGS_SCANNED, 1);
    write_file("one" FINDINGS_EXTENSION, stream.bytes, stream.size);
    return run_command("crtheap.exe check --findings=.").err;
}

static void the_other_architecture_resolves(void **state)
{
    (void)state;
    assert_contains(report_on_entry_point("report_foreign_dwarf.exe"),
                    "foreign.c:101 (report_foreign_dwarf.exe+0x");
    /* The x86 command leaves a 64-bit program's report to the x64 one. */
    if (sizeof(void *) == 8)
        assert_contains(report_on_entry_point("report_foreign_pdb.exe"),
                        "foreign.c:101 (report_foreign_pdb.exe+0x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dwarf_5_gives_lines_and_inlined_functions),
        cmocka_unit_test(cxx_names_are_demangled),
        cmocka_unit_test(a_pdb_gives_lines_and_inlined_functions),
        cmocka_unit_test(a_program_without_lines_keeps_its_function_names),
        cmocka_unit_test(an_unloaded_dll_with_a_strange_name_resolves),
        cmocka_unit_test(a_stripped_dll_is_named_by_its_exports),
        cmocka_unit_test(a_replaced_dll_gives_offsets_and_not_wrong_names),
        cmocka_unit_test(the_other_architecture_resolves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
