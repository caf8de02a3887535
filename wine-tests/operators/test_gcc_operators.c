/* <crtheap/operators.cpp> on each DLL, with libstdc++ static and shared. */
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

static void assert_passes(const char *dll, const char *linkage, const char *request)
{
    struct run run = run_command("gcc_%s_on_%s.exe %s", linkage, dll, request);
    assert_exit_code(run, 0);
    assert_string_equal(run.out, formatted("libstdc++ is %s\nall passed\n", linkage));
    assert_string_equal(run.err, "");
}

static void with_static_libstdcxx(void **state)
{
    (void)state;
    assert_passes("crtheap", "static", "");
    assert_passes("crtheapd", "static", "");
}

static void with_shared_libstdcxx(void **state)
{
    (void)state;
    assert_passes("crtheap", "shared", "");
    assert_passes("crtheapd", "shared", "");
}

static void with_shared_libstdcxx_in_a_redirected_process(void **state)
{
    (void)state;
    assert_passes("crtheap", "shared", "redirect");
    assert_passes("crtheapd", "shared", "redirect");
}

static void with_a_libstdcxx_that_loads_late(void **state)
{
    (void)state;
    assert_passes("crtheap", "static", "late");
    assert_passes("crtheapd", "static", "late");
}

static void assert_reported(const char *misuse, const char *text)
{
    struct run run = run_command("gcc_shared_on_crtheapd.exe %s", misuse);
    assert_contains(run.err, text);
    assert_lacks(run.out, "passed");
    assert_int_not_equal(run.exit_code, 0);
}

static void debug_heap_sees_mismatches(void **state)
{
    (void)state;
    assert_reported("delete-array", "allocated by new[] but released by delete.");
    assert_reported("free-new", "allocated by new but released by free");
    assert_reported("delete-aligned", "aligned");
    assert_reported("wrong-size", "999");
}

static void debug_forms_record_file_and_line(void **state)
{
    (void)state;
    struct run run = run_command("gcc_static_on_crtheapd.exe leak");
    assert_contains(run.err, "leaky.cpp(7) : {");
    assert_contains(run.err, "1000 bytes long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_static_libstdcxx),
        cmocka_unit_test(with_shared_libstdcxx),
        cmocka_unit_test(with_shared_libstdcxx_in_a_redirected_process),
        cmocka_unit_test(with_a_libstdcxx_that_loads_late),
        cmocka_unit_test(debug_heap_sees_mismatches),
        cmocka_unit_test(debug_forms_record_file_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
