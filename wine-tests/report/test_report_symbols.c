/* Frames get their names from each kind of debug information. */
#include "command/fixtures.h"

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

static void the_other_architecture_resolves(void **state)
{
    (void)state;
    const char *program = other_bin_path("report_leaky.exe");
    assert_contains(report_of(program, "leak 0"), "leaky.c:200 (report_leaky.exe+0x");
    assert_contains(report_of(other_bin_path("report_leaky_msvc.exe"), ""), "leaky_msvc.cpp:200 (");

    struct run run = run_command("crtheap.exe check --junit other.xml -- \"%s\" clean 7", program);
    assert_exit_code(run, 7);
    assert_contains(run.err, "no findings");
    assert_contains(read_file("other.xml", NULL), "failures=\"0\"");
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
