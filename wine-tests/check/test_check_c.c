/* `crtheap check` on unmodified C programs, built for the runtime that the argument names. */
#include "check/expect.h"
#include "support/files.h"
#include "support/memory.h"

static const char *runtime;

static struct run check(const char *options, const char *program, const char *scenarios)
{
    return run_command("crtheap.exe check %s -- \"%s\" %s", options,
                       bin_path(formatted("check_%s_%s.exe", program, runtime)), scenarios);
}

static struct run check_planted(const char *options, const char *scenarios)
{
    struct run run = check(options, "planted", scenarios);
    assert_exit_code(run, FOUND_SOMETHING);
    return run;
}

static void assert_line(const char *found, const char *title, const char *mark)
{
    assert_stack_starts(found, title, "planted.c", mark);
}

static void assert_lost(struct run run, int bytes, const char *mark)
{
    assert_line(finding(run, formatted("direct leak: %d bytes in 1 block", bytes)), "allocated", mark);
}

static void names_each_leak_by_line(void **state)
{
    (void)state;
    struct run run = check_planted("", "leaks lost_cycle");
    assert_line(finding(run, "direct leak: 3000 bytes in 3 blocks"), "allocated", "lost");
    assert_lost(run, 101, "lost_calloc");
    assert_lost(run, 102, "lost_realloc");
    assert_lost(run, 21, "lost_strdup");
    assert_lost(run, 103, "owner");
    assert_lost(run, 110, "in_main");
    assert_in_stack(finding(run, "indirect leak: 104 bytes"), "allocated", "planted.c", "owned");
    assert_lost(run, 50, "ring");
    assert_line(finding(run, "indirect leak: 100 bytes in 2 blocks"), "allocated", "ring");
    assert_contains(run.err, "crtheap: 10 leaks (");
}

static void stale_copies_hide_no_leak(void **state)
{
    (void)state;
    struct run run = check_planted("", "ended_thread stale_copies");
    assert_lost(run, 105, "in_freed_block");
    assert_lost(run, 106, "in_freed_system_block");
    assert_lost(run, 107, "in_dead_stack");
    assert_lost(run, 108, "passed_to_system");
    assert_lost(run, 109, "in_ended_thread");
}

static void finds_leaks_of_dlls_that_are_gone(void **state)
{
    (void)state;
    struct run run = check_planted("", "unloaded_dll unloaded_dll");
    assert_stack_starts(run.err, "allocated", "plugin.c", "in_plugin");
    run = check_planted("", "dll_destructor");
    assert_stack_starts(finding(run, "direct leak: 112 bytes"), "allocated", "plugin.c", "in_destructor");
}

static void names_each_fault_by_line_and_carries_on(void **state)
{
    (void)state;
    struct run run =
        check_planted("", "overrun odd_overrun underrun double_free invalid_free write_after_free");
    const char *found = finding(run, "overrun: write at offset 32 of a block of 32 bytes");
    assert_line(found, "allocated", "overrun_made");
    assert_line(found, "found when it was released", "overrun_freed");
    found = finding(run, "overrun: write at offset 13 of a block of 13 bytes");
    assert_line(found, "allocated", "odd_made");
    assert_contains(found, "found at exit");
    found = finding(run, "underrun: write at offset -1 of a block of 33 bytes");
    assert_line(found, "allocated", "underrun_made");
    assert_line(found, "found when it was released", "underrun_freed");
    found = finding(run, "double free: a block of 34 bytes");
    assert_line(found, "allocated", "double_made");
    assert_line(found, "freed", "double_first");
    assert_line(found, "freed again", "double_second");
    found = finding(run, "invalid free: offset 16 of a block of 35 bytes");
    assert_line(found, "allocated", "invalid_made");
    assert_line(found, "released", "invalid_inside");
    found = finding(run, "use after free: write at offset 20 of a block of 36 bytes");
    assert_line(found, "allocated", "stale_made");
    assert_line(found, "freed", "stale_freed");
    assert_contains(run.err, "crtheap: 6 errors\n");
    assert_contains(run.out, "finished");
}

static void examines_a_block_as_it_leaves_the_quarantine(void **state)
{
    (void)state;
    struct run run =
        check_planted("--quarantine=1M", "write_after_free churn repeated_overrun free_of_a_local");
    const char *found = finding(run, "use after free");
    assert_line(found, "freed", "stale_freed");
    assert_line(found, "found later, when another block was released", "churn");
    assert_contains(finding(run, "overrun"), "(1000 times)");
    assert_line(finding(run, "invalid free"), "released", "invalid_local");
}

static const char *stopped_by(const char *options, const char *scenario, const char *headline)
{
    struct run run = check_planted(options, scenario);
    assert_lacks(run.out, "finished");
    return finding(run, headline);
}

static void guard_pages_stop_at_the_instruction(void **state)
{
    (void)state;
    const char *found = stopped_by("--guard-pages", "overrun", "overrun: write at offset 32");
    assert_line(found, "happened", "poke");
    assert_line(found, "allocated", "overrun_made");
    found = stopped_by("--guard-pages", "read_after_realloc", "use after free: read at offset 0");
    assert_line(found, "happened", "moved_read");
    assert_line(found, "freed", "moved");
    assert_line(found, "allocated", "moved_made");
    assert_line(stopped_by("--guard-pages=exact", "odd_overrun", "overrun: write at offset 13"), "happened",
                "poke");
    assert_line(stopped_by("--guard-pages=before", "underrun", "underrun: write at offset -1"), "happened",
                "poke");
}

static void guard_pages_keep_the_other_checks(void **state)
{
    (void)state;
    struct run run = check_planted("--guard-pages", "leaks churn double_free odd_overrun");
    assert_lost(run, 101, "lost_calloc");
    assert_line(finding(run, "double free"), "freed", "double_first");
    assert_line(finding(run, "overrun: write at offset 13"), "allocated", "odd_made");
}

/* On x64 Windows the limit lies beyond what a test should commit. */
#ifndef _WIN64
static void blocks_past_the_limit_on_guard_pages_are_counted(void **state)
{
    (void)state;
    struct run run = check("--guard-pages=before", "clean", "long_list");
    assert_no_findings(run, 0);
    assert_contains(run.err, "got no guard page");
}
#endif

static void a_crash_keeps_the_findings_so_far(void **state)
{
    (void)state;
    struct run run = check_planted("", "double_free odd_overrun set_filter crash");
    assert_line(finding(run, "crash: access violation (0xC0000005): write at 0x8"), "happened", "poke");
    assert_line(finding(run, "double free"), "freed again", "double_second");
    assert_line(finding(run, "overrun"), "allocated", "odd_made");
    assert_contains(run.out, "the program's filter ran");
    assert_in_stack(stopped_by("", "stack_overflow", "crash: stack overflow"), "happened", "planted.c",
                    "recursion");
    assert_line(stopped_by("", "call_abort", "abort"), "happened", "abort");
}

static void follows_child_processes(void **state)
{
    (void)state;
    struct run run = run_command("crtheap.exe check --children -- cmd.exe /c \"%s\" double_free",
                                 bin_path(formatted("check_planted_%s.exe", runtime)));
    assert_exit_code(run, FOUND_SOMETHING);
    assert_line(finding(run, "double free"), "freed again", "double_second");
}

static void a_run_that_is_cut_off_does_not_pass_for_clean(void **state)
{
    (void)state;
    struct run run = check_planted("", "double_free terminate");
    assert_line(finding(run, "double free"), "freed again", "double_second");
    assert_contains(run.err, "no leak scan");
}

static void fails_the_nth_request_of_the_program(void **state)
{
    (void)state;
    struct run run = check("--fail-alloc=2", "planted", "five_requests");
    assert_contains(run.out, "+-+++");
    assert_line(finding(run, "allocation failed on purpose: request 2, for 40 bytes"), "requested",
                "request");
    assert_exit_code(run, 0);
    assert_contains(check("--fail-alloc=3+", "planted", "five_requests").out, "++---");
}

static void leaks_option_widens_and_turns_off_the_scan(void **state)
{
    (void)state;
    assert_contains(check("--leaks=all", "clean", "long_list").err, " in 200000 blocks\n");
    assert_no_findings(check("--leaks=none", "planted", "leaks"), 0);
}

static void clean_programs_have_no_findings(void **state)
{
    (void)state;
    assert_no_findings(check("", "clean", "everywhere runtime long_list fiber"), 0);
    assert_no_findings(check("", "clean", "everywhere runtime threads exit_holding_a_block"), 7);
    assert_no_findings(check("", "clean", "runtime exit_process_holding_a_block"), 8);
    assert_no_findings(check("--guard-pages", "clean", "everywhere runtime threads exit_from_another_thread"),
                       9);
}

int main(int argc, char **argv)
{
    runtime = argv[argc - 1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_leak_by_line),
        cmocka_unit_test(stale_copies_hide_no_leak),
        cmocka_unit_test(finds_leaks_of_dlls_that_are_gone),
        cmocka_unit_test(names_each_fault_by_line_and_carries_on),
        cmocka_unit_test(examines_a_block_as_it_leaves_the_quarantine),
        cmocka_unit_test(guard_pages_stop_at_the_instruction),
        cmocka_unit_test(guard_pages_keep_the_other_checks),
#ifndef _WIN64
        cmocka_unit_test(blocks_past_the_limit_on_guard_pages_are_counted),
#endif
        cmocka_unit_test(a_crash_keeps_the_findings_so_far),
        cmocka_unit_test(follows_child_processes),
        cmocka_unit_test(a_run_that_is_cut_off_does_not_pass_for_clean),
        cmocka_unit_test(fails_the_nth_request_of_the_program),
        cmocka_unit_test(leaks_option_widens_and_turns_off_the_scan),
        cmocka_unit_test(clean_programs_have_no_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
