#include "fixtures.h"

/* The report, with each run of spaces cut to one. */
static char *inspect(const char *flags, const char *file)
{
    struct run run = run_command("crtheap.exe inspect %s \"%s\"", flags, file);
    assert_exit_code(run, 0);
    char *end = run.out;
    for (const char *at = run.out; *at; at++) {
        if (at[0] != ' ' || at[1] != ' ')
            *end++ = *at;
    }
    *end = 0;
    return run.out;
}

static char *inspect_renamed(const char *program, const char *from, const char *to)
{
    struct edited file = load_image(bin_path(program));
    rename_import(&file, from, to);
    write_file("renamed.exe", file.bytes, file.size);
    return inspect("", "renamed.exe");
}

static void it_follows_imports_across_runtimes(void **state)
{
    (void)state;
    const char *report = inspect("", bin_path("command_importer.exe"));
    assert_contains(report, OWN " program, not redirected by itself");
    assert_contains(report, "\ncommand_importer.exe ucrtbase.dll covered\n");
    assert_contains(report, "\ncommand_early.dll ucrtbase.dll covered\n");
    assert_contains(report, "\nucrtbase.dll (is one) covered\n");
    assert_contains(report, " 0 not covered, 0 unknown");
    assert_lacks(report, "warning");
    assert_contains(inspect("", bin_path("command_early.dll")), OWN " DLL");
}

static void it_reads_the_other_architectures_system_dlls(void **state)
{
    (void)state;
    const char *report = inspect("", other_bin_path("command_subject.exe"));
    assert_contains(report, OTHER " program");
    assert_contains(report, "\ncommand_subject.exe msvcrt.dll covered\n");
    assert_lacks(report, "warning");
}

static void a_dll_that_cannot_be_read_is_unknown(void **state)
{
    (void)state;
    const char *program = place(bin_path("command_importer.exe"), "apart");
    assert_contains(inspect("", program), "\ncommand_early.dll ? unknown: not found\n");
    write_text_file("apart\\command_early.dll", "MZ");
    assert_contains(inspect("", program), "\ncommand_early.dll ? unknown: the file is truncated\n");
    place(other_bin_path("command_early.dll"), "apart");
    assert_contains(inspect("", program), "\ncommand_early.dll ? unknown: built for another processor\n");
}

static void a_file_that_only_bears_a_runtimes_name_is_not_trusted(void **state)
{
    (void)state;
    const char *program = place(bin_path("command_subject.exe"), "impostor");
    copy_file(bin_path("command_early.dll"), "impostor\\msvcrt.dll");
    assert_contains(inspect("", program), "\ncommand_subject.exe msvcrt.dll not covered: ");
}

static void a_static_runtime_needs_the_flag_and_the_process_heap(void **state)
{
    (void)state;
    const char *program = bin_path("command_static.exe");
    assert_contains(inspect("", program),
                    " static not covered: a static C runtime is left alone without --static-crt");
    assert_contains(inspect("--static-crt", program), " static covered: by --static-crt");
    assert_contains(inspect("--static-crt", bin_path("command_own_heap.exe")), " static not covered: ");
}

static void a_patched_program_is_judged_by_its_stored_options(void **state)
{
    (void)state;
    make_folder("patched");
    assert_exit_code(run_command("crtheap.exe patch --static-crt \"%s\" -o patched\\out.exe",
                                 bin_path("command_static.exe")),
                     0);
    const char *report = inspect("", "patched\\out.exe");
    assert_contains(report, "patched: it loads crtheap.dll by itself.\nStored options: static-crt\n");
    assert_contains(report, "\nout.exe static covered");
    assert_true(DeleteFileW(L"patched\\crtheap.dll"));
    assert_contains(inspect("", "patched\\out.exe"), "warning: crtheap.dll: not found");
}

static void debug_runtimes_are_named(void **state)
{
    (void)state;
    const char *report =
        inspect_renamed("command_importer.exe", "api-ms-win-crt-heap-l1-1-0.dll", "ucrtbased.dll");
    assert_contains(report, " not covered: ucrtbased.dll is a debug runtime");
    assert_contains(report, "debug-runtime");
    assert_contains(inspect_renamed("command_importer.exe", "command_early.dll", "MSVCP140D.dll"),
                    "warning: MSVCP140D.dll, a debug C++ library, has no stand-in");
}

static void link_order_is_diagnosed(void **state)
{
    (void)state;
    const char *right = inspect("", bin_path("command_linked_first.exe"));
    assert_contains(right, "takes malloc from crtheap.dll directly");
    assert_lacks(right, "warning");
    assert_contains(
        inspect("", bin_path("command_linked_last.exe")),
        "imports crtheap.dll but takes malloc from ucrtbase.dll: name crtheap's import library before");
    assert_contains(inspect("", bin_path("command_subject.exe")),
                    "it came after the C runtime and was unused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_imports_across_runtimes),
        cmocka_unit_test(it_reads_the_other_architectures_system_dlls),
        cmocka_unit_test(a_dll_that_cannot_be_read_is_unknown),
        cmocka_unit_test(a_file_that_only_bears_a_runtimes_name_is_not_trusted),
        cmocka_unit_test(a_static_runtime_needs_the_flag_and_the_process_heap),
        cmocka_unit_test(a_patched_program_is_judged_by_its_stored_options),
        cmocka_unit_test(debug_runtimes_are_named),
        cmocka_unit_test(link_order_is_diagnosed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
