/* Misuse of crtheap.dll gets one line that names the fault and the address, and ends the process. */
#include "support/memory.h"
#include "support/process.h"
#include "support/runtime.h"
#include "support/test.h"

#define HEAP_CORRUPTION 0xC0000374U

enum { SMALL = 48, MEDIUM = 20000, LARGE = 3000000, VAST = 300000000 };

static void assert_stops(const char *misuse, unsigned size, const char *fault)
{
    struct run run = run_command("heap_misuse.exe %s %u", misuse, size);
    assert_exit_code(run, HEAP_CORRUPTION);
    assert_lacks(run.out, "survived");
    assert_contains(run.out, "0x");
    assert_contains(run.err, formatted("%s of %.*s: ", fault, (int)strcspn(run.out, "\n"), run.out));
    assert_int_equal(strncmp(run.err, "crtheap: ", strlen("crtheap: ")), 0);
    assert_string_equal(strchr(run.err, '\n'), "\n");
}

static void double_free_from_any_thread(void **state)
{
    (void)state;
    static const char *const misuses[] = {"free-twice", "free-here-then-there", "free-there-then-here",
                                          "free-there-twice", "aligned-free-twice"};
    for (size_t i = 0; i < sizeof misuses / sizeof misuses[0]; i++) {
        assert_stops(misuses[i], SMALL, "double free");
        assert_stops(misuses[i], LARGE, "double free");
    }
    assert_stops("free-twice", MEDIUM, "double free");
}

/* Nothing is left to say that these were ever blocks. */
static void second_free_that_leaves_no_trace(void **state)
{
    (void)state;
    assert_stops("free-twice", VAST, " free");
    assert_stops("offset-free-twice", SMALL, " free");
    assert_stops("free-foreign-twice", SMALL, "invalid free");
}

static void free_inside_a_block(void **state)
{
    (void)state;
    assert_stops("free-inside", SMALL, "invalid free");
    assert_stops("free-inside", LARGE, "invalid free");
    assert_stops("free-inside-there", MEDIUM, "invalid free");
    assert_stops("plain-free-of-offset", SMALL, "invalid free");
}

static void free_of_memory_that_no_runtime_holds(void **state)
{
    (void)state;
    assert_stops("free-static", SMALL, "invalid free");
    assert_stops("free-unmapped", SMALL, "invalid free");
    assert_stops("aligned-free-unmapped", SMALL, "invalid free");
    assert_stops("free-private-heap", SMALL, "invalid free");
}

static void use_of_a_freed_block(void **state)
{
    (void)state;
    assert_stops("resize-freed", SMALL, "invalid resize");
    assert_stops("measure-freed", SMALL, "invalid size query");
}

static void invalid_parameter_with_no_handler_ends_as_the_runtime_chooses(void **state)
{
    (void)state;
    const uint32_t fail_fast = 0xC0000409U, invalid_parameter = 0xC0000417U;
    struct run run = run_command("heap_misuse.exe invalid-parameter %d", SMALL);
    assert_exit_code(run, on_microsoft_runtime() ? fail_fast : invalid_parameter);
    assert_lacks(run.out, "survived");
}

static void correct_use_survives(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    struct run run = run_command("heap_misuse.exe none %d", SMALL);
    assert_exit_code(run, 0);
    assert_string_equal(run.out, "survived\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_use_survives),
        cmocka_unit_test(double_free_from_any_thread),
        cmocka_unit_test(second_free_that_leaves_no_trace),
        cmocka_unit_test(free_inside_a_block),
        cmocka_unit_test(free_of_memory_that_no_runtime_holds),
        cmocka_unit_test(use_of_a_freed_block),
        cmocka_unit_test(invalid_parameter_with_no_handler_ends_as_the_runtime_chooses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
