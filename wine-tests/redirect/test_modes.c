/* The ways of turning redirection on, and its options, each seen from outside the process. */
#include <windows.h>

#include "support/files.h"
#include "support/process.h"
#include "support/test.h"

static struct run run_subject(const char *options, const char *mode)
{
    return run_command("crtheap.exe run %s -- \"%s\" %s", options, bin_path("redirect_subject.exe"), mode);
}

static void assert_output(struct run run, const char *expected)
{
    assert_exit_code(run, 0);
    assert_string_equal(run.out, expected);
}

static void loading_the_dll_changes_nothing(void **state)
{
    (void)state;
    const char *const environment[] = {"CRTHEAP_OPTIONS=stats children", NULL};
    struct run run =
        run_command_with(&(struct run_options){.environment = environment}, "redirect_subject.exe load-only");
    assert_output(run, "loaded theirs\n");
    assert_string_equal(run.err, "");
}

static void the_command_redirects_silently(void **state)
{
    (void)state;
    struct run run = run_subject("", "owner");
    assert_output(run, "ours\n");
    assert_string_equal(run.err, "");
}

static void the_link_target_redirects(void **state)
{
    (void)state;
    assert_output(run_command("redirect_linked_mingw.exe owner"), "ours\n");
    assert_exit_code(run_command("redirect_linked_msvc.exe"), 42);
}

static void split_import_slots_are_guarded_on_every_way_in(void **state)
{
    (void)state;
    const char *expected = "ours, 10 measured, 10 freed\n";
    assert_output(run_subject("", "split-slots"), expected);
    assert_output(run_command("redirect_linked_mingw.exe split-slots"), expected);

    copy_file(bin_path("split_slots.dll"), "split_slots.dll");
    assert_exit_code(run_command("crtheap.exe patch \"%s\" -o patched.exe", bin_path("redirect_subject.exe")),
                     0);
    assert_output(run_command(".\\patched.exe split-slots"), expected);
}

static void a_plugin_redirects_while_threads_allocate(void **state)
{
    (void)state;
    for (int round = 0; round < 5; round++)
        assert_output(run_command("redirect_subject.exe plugin"), "ours, intact, 0 bytes left\n");
}

static void children_are_followed_only_on_request(void **state)
{
    (void)state;
    assert_output(run_subject("--children", "children"),
                  "spawn ours\nlooked-up ours\nsuspended ours\nas-user ours\ngrandchild ours\nmissing 0 2\n");
    assert_output(run_subject("", "relay"), "theirs\n");
}

static void a_double_free_stops_the_program(void **state)
{
    (void)state;
    struct run run = run_subject("", "free-twice-often");
    assert_exit_code(run, STATUS_HEAP_CORRUPTION);
    assert_contains(run.err, "double free");
}

static void tolerant_mode_ignores_bad_frees_and_keeps_freed_bytes(void **state)
{
    (void)state;
    struct run run = run_subject("--tolerant", "misbehave");
    assert_output(run, "still here\nleft behind, left behind, still here\n");
    assert_contains(run.err, "crtheap: double free of 0x");
    assert_contains(run.err, ": not the start of a live block; ignored\n");
    assert_contains(run.err, ": no heap holds such a block");
    assert_contains(run.err, "crtheap: invalid resize of 0x");
    assert_int_equal(occurrences(run.err, "\n"), 4);
}

static void tolerant_mode_bounds_its_memory_and_its_log(void **state)
{
    (void)state;
    struct run run = run_subject("--tolerant", "churn");
    assert_output(run, "small bounded\nlarge bounded\ngrowth linear\n");
    assert_string_equal(run.err, "");

    run = run_subject("--tolerant", "free-twice-often");
    assert_exit_code(run, 0);
    assert_int_equal(occurrences(run.err, "double free"), 100);
    assert_contains(run.err, "further faults are ignored");
}

static void static_runtimes_are_left_alone_by_default(void **state)
{
    (void)state;
    struct run run = run_subject("--stats", "static");
    assert_output(run, "static_runtime.dll theirs 0\nstatic_own_heap.dll theirs 0\nprogram theirs\n");
    assert_contains(run.err, "crtheap: redirect_subject.exe (ucrtbase.dll): covered\n");
    assert_contains(run.err,
                    "crtheap: static_runtime.dll (static): not covered: a static runtime is left alone");
    assert_contains(run.err, " blocks live at exit (");
    assert_lacks(run.err, "not guarded");
}

static void static_runtimes_on_the_process_heap_are_covered_on_request(void **state)
{
    (void)state;
    struct run run = run_subject("--stats --static-crt", "static");
    assert_output(run, "static_runtime.dll ours 5000\nstatic_own_heap.dll theirs 0\nprogram theirs\n");
    assert_contains(run.err, "crtheap: static_runtime.dll (static): covered\n");
    assert_contains(run.err,
                    "crtheap: static_own_heap.dll (static): not covered: its static runtime may use a");
}

static void the_system_guard_can_be_turned_off(void **state)
{
    (void)state;
    struct run run = run_subject("--stats --no-system-guard", "local-free");
    assert_output(run, "freed\n");
    assert_contains(run.err,
                    "crtheap: kernelbase.dll (none): uses no C runtime; its HeapFree is not guarded\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_the_dll_changes_nothing),
        cmocka_unit_test(the_command_redirects_silently),
        cmocka_unit_test(the_link_target_redirects),
        cmocka_unit_test(split_import_slots_are_guarded_on_every_way_in),
        cmocka_unit_test(a_plugin_redirects_while_threads_allocate),
        cmocka_unit_test(children_are_followed_only_on_request),
        cmocka_unit_test(a_double_free_stops_the_program),
        cmocka_unit_test(tolerant_mode_ignores_bad_frees_and_keeps_freed_bytes),
        cmocka_unit_test(tolerant_mode_bounds_its_memory_and_its_log),
        cmocka_unit_test(static_runtimes_are_left_alone_by_default),
        cmocka_unit_test(static_runtimes_on_the_process_heap_are_covered_on_request),
        cmocka_unit_test(the_system_guard_can_be_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
