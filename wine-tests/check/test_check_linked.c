/* Programs that are linked to crtheapd.dll, and get their checks from CRTHEAP_OPTIONS. */
#include "check/expect.h"
#include "support/files.h"
#include "support/memory.h"

static struct run run_with(const char *options, const char *program, const char *scenarios)
{
    const char *environment[] = {formatted("CRTHEAP_OPTIONS=%s", options), NULL};
    return run_command_with(&(struct run_options){.environment = environment}, "\"%s\" %s", program,
                            scenarios);
}

static void gets_the_commands_report_and_exit_code(void **state)
{
    (void)state;
    struct run run =
        run_with("error-exitcode=42 sarif=found.sarif", "check_planted_linked.exe", "leaks overrun");
    assert_exit_code(run, 42);
    assert_stack_starts(finding(run, "direct leak: 3000 bytes"), "allocated", "planted.c", "lost");
    assert_stack_starts(finding(run, "overrun"), "allocated", "planted.c", "overrun_made");
    assert_contains(run.out, "finished");
    assert_contains(read_file("found.sarif", NULL), "direct-leak");
}

static void keeps_its_own_exit_code_when_clean(void **state)
{
    (void)state;
    assert_no_findings(
        run_with("check", "check_clean_linked.exe", "everywhere runtime threads exit_holding_a_block"), 7);
}

static void reports_a_crash(void **state)
{
    (void)state;
    struct run run = run_with("check", "check_planted_linked.exe", "stack_overflow");
    assert_exit_code(run, FOUND_SOMETHING);
    assert_in_stack(finding(run, "crash: stack overflow"), "happened", "planted.c", "recursion");
}

static void assert_mismatch(struct run run)
{
    const char *found = finding(run, "mismatched release");
    assert_contains(found, "came from new[] and went to delete");
    assert_in_stack(found, "allocated", "operators.cpp", "mismatch_made");
    assert_in_stack(found, "released", "operators.cpp", "mismatch_freed");
}

static void sees_a_mismatch_in_its_operators(void **state)
{
    (void)state;
    assert_mismatch(run_with("check", "check_operators_linked.exe", ""));
    assert_mismatch(run_command("crtheap.exe check -- \"%s\"", bin_path("check_operators_msvcrt.exe")));
}

static void checks_nothing_unless_asked(void **state)
{
    (void)state;
    struct run run = run_command("check_planted_linked.exe leaks");
    assert_exit_code(run, 0);
    assert_string_equal(run.err, "");
}

static void refuses_to_run_unchecked(void **state)
{
    (void)state;
    struct run run = run_with("leeks=all", "check_planted_linked.exe", "leaks");
    assert_contains(run.err, "leeks");
    assert_exit_code(run, 2);
    run = run_with("findings=no-such-folder", "check_planted_linked.exe", "leaks");
    assert_contains(run.err, "cannot create the file for findings");
    assert_string_equal(run.out, "");
    assert_exit_code(run, 2);
}

static void reports_by_offset_without_the_command(void **state)
{
    (void)state;
    make_folder("alone");
    copy_file(bin_path("check_planted_linked.exe"), "alone/app.exe");
    copy_file(bin_path("crtheapd.dll"), "alone/crtheapd.dll");
    struct run run = run_with("check", "alone\\app.exe", "double_free");
    assert_exit_code(run, FOUND_SOMETHING);
    assert_contains(run.err, "crtheap: double free");
    assert_contains(run.err, "  allocated at\n    app.exe+0x");
    assert_exit_code(run_with("check", "alone\\app.exe", "churn"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gets_the_commands_report_and_exit_code),
        cmocka_unit_test(keeps_its_own_exit_code_when_clean),
        cmocka_unit_test(reports_a_crash),
        cmocka_unit_test(sees_a_mismatch_in_its_operators),
        cmocka_unit_test(checks_nothing_unless_asked),
        cmocka_unit_test(refuses_to_run_unchecked),
        cmocka_unit_test(reports_by_offset_without_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
