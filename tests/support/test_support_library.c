/* The black-box tests are only as good as what they capture. With an argument, this program is the child. */
#include <stdio.h>
#include <stdlib.h>

#include "support/files.h"
#include "support/process.h"
#include "support/runtime.h"
#include "support/test.h"

static const uint32_t wide_exit_code = 0xC0DE0100;

static int echo(void)
{
    printf("%c\n", getchar());
    fprintf(stderr, "%s\n", getenv("GREETING"));
    return (int)wide_exit_code;
}

static void streams_environment_and_exit_code_are_captured(void **state)
{
    (void)state;
    struct run_options options = {.input = "x", .environment = (const char *[]){"GREETING=hello", NULL}};
    struct run run = run_command_with(&options, "test_support_library.exe echo");
    assert_exit_code(run, wide_exit_code);
    assert_string_equal(run.out, "x\n");
    assert_string_equal(run.err, "hello\n");
    assert_int_equal(GetEnvironmentVariableA("GREETING", NULL, 0), 0);
}

static void the_runtime_meant_is_loaded(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    assert_expected_runtime("vcruntime140.dll");
    assert_expected_runtime("msvcp140.dll");
}

static void files_round_trip(void **state)
{
    (void)state;
    assert_false(file_exists("caf\u00e9"));
    copy_file(source_path("LICENSE"), "caf\u00e9");
    assert_contains(read_file("caf\u00e9", NULL), "MIT");
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        return echo();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_environment_and_exit_code_are_captured),
        cmocka_unit_test(the_runtime_meant_is_loaded),
        cmocka_unit_test(files_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
