/* The exit codes, files and suppressions of crtheap check. */
#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

#define ALL_LEAKS "crtheap: 3 leaks (1124 bytes in 3 blocks)\n"

static struct run check(const char *options, const char *arguments)
{
    return run_command("crtheap.exe check %s -- \"%s\" %s", options, bin_path("report_leaky.exe"), arguments);
}

static struct run run_linked(const char *options, const char *arguments)
{
    const char *const environment[] = {formatted("CRTHEAP_OPTIONS=%s", options), NULL};
    return run_command_with(&(struct run_options){.environment = environment}, "report_leaky_linked.exe %s",
                            arguments);
}

static void assert_nothing_matches(const wchar_t *pattern)
{
    WIN32_FIND_DATAW entry;
    assert_ptr_equal(FindFirstFileW(pattern, &entry), INVALID_HANDLE_VALUE);
}

static void assert_refused(const char *options, int exit_code, const char *cause)
{
    struct run run = check(options, "clean 0");
    assert_exit_code(run, exit_code);
    assert_string_equal(run.out, "");
    assert_contains(run.err, cause);
    assert_string_equal(strchr(run.err, '\n'), "\n");
}

static void a_clean_run_prints_one_line_and_keeps_its_exit_code(void **state)
{
    (void)state;
    make_folder("temp");
    const char *const environment[] = {"TMP=temp", NULL};
    struct run run = run_command_with(&(struct run_options){.environment = environment},
                                      "crtheap.exe check -- \"%s\" clean 7", bin_path("report_leaky.exe"));
    assert_exit_code(run, 7);
    assert_string_equal(run.out, "started\n");
    assert_contains(run.err, "crtheap: no findings in ");
    assert_string_equal(strchr(run.err, '\n'), "\n");
    assert_nothing_matches(L"temp\\crtheap*");
}

static void a_finding_decides_the_exit_code(void **state)
{
    (void)state;
    struct run run = check("", "leak 7");
    assert_exit_code(run, 23);
    assert_contains(run.err, "the program's exit code was 7\n" ALL_LEAKS);
    assert_exit_code(check("--error-exitcode 42", "leak 0"), 42);
    assert_exit_code(check("--error-exitcode=0", "leak 7"), 7);
}

static void direct_leaks_come_first_and_largest_first(void **state)
{
    (void)state;
    const char *report = check("", "leak 0").err;
    const char *const in_order[] = {": direct leak: 100 bytes", ": direct leak: 24 bytes",
                                    ": indirect leak: 1000 bytes"};
    for (size_t i = 0; i < sizeof(in_order) / sizeof(*in_order); i++) {
        assert_contains(report, in_order[i]);
        report = strstr(report, in_order[i]);
    }
}

static void a_crash_gives_its_stack_and_the_findings_so_far(void **state)
{
    (void)state;
    struct run run = check("--junit crash.xml", "crash 0");
    assert_exit_code(run, 23);
    assert_contains(run.err, "crtheap: double free: a block of 8 bytes");
    assert_contains(run.err, "crtheap: crash: access violation (0xC0000005): write at 0x0\n");
    assert_contains(run.err, "leaky.c:400 (");
    assert_contains(run.err, "crtheap: 2 errors, no leak scan in 1 of 1 process\n");
    assert_contains(read_file("crash.xml", NULL), "failures=\"2\"");
}

static void a_terminated_program_is_not_called_clean(void **state)
{
    (void)state;
    struct run run = check("", "terminate 5");
    assert_exit_code(run, 5);
    assert_contains(run.err, "(report_leaky.exe) was not scanned for leaks");
    assert_lacks(run.err, "no findings");
}

static void report_files_replace_old_ones(void **state)
{
    (void)state;
    write_text_file("caf\xC3\xA9 1.sarif", "old");
    assert_exit_code(check("--sarif \"caf\xC3\xA9 1.sarif\" --junit=out.xml", "leak 0"), 23);
    const char *sarif = read_file("caf\xC3\xA9 1.sarif", NULL);
    assert_contains(sarif, "leaky.c\"},\"region\":{\"startLine\":300}");
    assert_string_equal(strrchr(sarif, ']'), "]}\n");
    assert_contains(read_file("out.xml", NULL), "name=\"direct-leak in lose_tree\"");
    assert_nothing_matches(L"*.tmp");
}

static void a_report_that_cannot_be_written_fails_the_run(void **state)
{
    (void)state;
    struct run run = check("--junit blocked.xml --sarif written.sarif", "block-report 0");
    assert_exit_code(run, 122);
    assert_contains(run.err, "crtheap: cannot write blocked.xml: ");
    assert_true(file_exists("written.sarif"));
    assert_nothing_matches(L"*.tmp");
}

static void bad_files_are_refused_before_the_program_starts(void **state)
{
    (void)state;
    write_text_file("bad.supp", "# fine\r\nleak:a\r\n\r\nlose_small\r\n");
    write_text_file("good.supp", "leak:a");
    assert_refused("--suppressions bad.supp", 2,
                   "crtheap: bad.supp:4: expected leak:PATTERN, found 'lose_small'");
    assert_refused("--suppressions missing.supp", 127, "cannot read the suppressions in missing.supp: ");
    assert_refused("--sarif missing\\a.sarif", 122, "cannot write missing\\a.sarif: ");
    assert_refused("--junit .", 122, "it is a folder");
    assert_refused("--junit NUL", 122, "it is a device");
    assert_refused("--sarif same --junit .\\SAME", 122, "the SARIF report goes there");
    assert_refused("--suppressions good.supp --junit good.supp", 122, "it holds the suppressions");

    enum { TOO_LARGE = 5 * 1024 * 1024 };
    write_file("huge.supp", memset(lasting_zeroed(TOO_LARGE), '\n', TOO_LARGE), TOO_LARGE);
    assert_refused("--suppressions huge.supp", 127, "huge.supp: it is larger than 4 MiB");
}

static void printed_suppressions_silence_the_next_run(void **state)
{
    (void)state;
    const char *printed = "# direct leak: 100 bytes in 1 block\nleak:^lose_tree$\n"
                          "# direct leak: 24 bytes in 1 block\nleak:^make_inline$\n";
    assert_contains(check("--print-suppressions", "leak 0").err, printed);
    write_text_file("printed.supp", printed);
    struct run run = check("--suppressions printed.supp", "leak 0");
    assert_exit_code(run, 0);
    assert_contains(run.err, "3 suppressed leaks (1124 bytes in 3 blocks)\n");
}

static void suppressions_add_up_and_hide_no_more_than_they_name(void **state)
{
    (void)state;
    write_text_file("one.supp", "\xEF\xBB\xBF# accepted\r\n\r\nleak:lose_small\r\n");
    write_text_file("two.supp", "leak:leaky.c:301");
    struct run run = check("--suppressions one.supp --suppressions two.supp", "leak 0");
    assert_exit_code(run, 23);
    assert_contains(run.err, "crtheap: 1 leak (100 bytes in 1 block), 2 suppressed leaks");
}

static void a_linked_program_gets_the_same_report(void **state)
{
    (void)state;
    struct run run = run_linked("junit=linked.xml error-exitcode=9", "leak 0");
    assert_exit_code(run, 9);
    assert_contains(run.err, "leaky.c:300 (report_leaky_linked.exe+0x");
    assert_contains(run.err, ALL_LEAKS);
    assert_contains(read_file("linked.xml", NULL), "failures=\"3\"");

    write_text_file("linked.supp", "leak:leaky.c");
    assert_exit_code(run_linked("suppressions=linked.supp", "leak 7"), 7);
    run = run_linked("suppressions=missing.supp", "leak 0");
    assert_exit_code(run, 127);
    assert_contains(run.err, ALL_LEAKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_run_prints_one_line_and_keeps_its_exit_code),
        cmocka_unit_test(a_finding_decides_the_exit_code),
        cmocka_unit_test(direct_leaks_come_first_and_largest_first),
        cmocka_unit_test(a_crash_gives_its_stack_and_the_findings_so_far),
        cmocka_unit_test(a_terminated_program_is_not_called_clean),
        cmocka_unit_test(report_files_replace_old_ones),
        cmocka_unit_test(a_report_that_cannot_be_written_fails_the_run),
        cmocka_unit_test(bad_files_are_refused_before_the_program_starts),
        cmocka_unit_test(printed_suppressions_silence_the_next_run),
        cmocka_unit_test(suppressions_add_up_and_hide_no_more_than_they_name),
        cmocka_unit_test(a_linked_program_gets_the_same_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
