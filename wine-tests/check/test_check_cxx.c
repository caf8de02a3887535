/* `crtheap check` on unmodified C++ programs. */
#include "check/expect.h"
#include "support/files.h"
#include "support/memory.h"

static struct run check(void **program, const char *scenarios)
{
    return run_command("crtheap.exe check -- \"%s\" %s", bin_path(*program), scenarios);
}

static void assert_line(const char *found, const char *title, const char *mark)
{
    assert_in_stack(found, title, "planted.cpp", mark);
}

static void names_leaks_and_faults_by_line(void **program)
{
    struct run run = check(program, "leaks faults");
    assert_exit_code(run, FOUND_SOMETHING);
    assert_line(finding(run, "direct leak: 200 bytes"), "allocated", "lost_object");
    assert_line(finding(run, "indirect leak: 201 bytes"), "allocated", "lost_object");
    assert_line(finding(run, "direct leak: 202 bytes"), "allocated", "lost_array");
    assert_line(finding(run, "overrun"), "allocated", "array_made");
    assert_line(finding(run, "overrun"), "found when it was released", "array_deleted");
    assert_line(finding(run, "double free"), "allocated", "number_made");
    assert_line(finding(run, "double free"), "freed", "number_deleted");
    assert_line(finding(run, "double free"), "freed again", "number_deleted_again");
    assert_contains(run.err, "crtheap: 2 errors, 3 leaks");
}

static void a_clean_program_has_no_findings(void **program)
{
    assert_no_findings(check(program, "clean"), 0);
}

static void an_uncaught_exception_is_a_finding(void **program)
{
    struct run run = check(program, "uncaught");
    assert_exit_code(run, FOUND_SOMETHING);
#ifdef _WIN64
    assert_line(run.err, "happened", "thrown");
#else
    /* libstdc++ keeps no frame pointers and reaches abort by an indirect call, which hides the thrower. */
    assert_contains(finding(run, "abort"), formatted("(%s+0x", (const char *)*program));
#endif
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(names_leaks_and_faults_by_line, argv[argc - 1]),
        cmocka_unit_test_prestate(a_clean_program_has_no_findings, argv[argc - 1]),
        cmocka_unit_test_prestate(an_uncaught_exception_is_a_finding, argv[argc - 1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
