#include "fixtures.h"
#include "options/table.h"

static const struct {
    const char *name;
    enum option_scope scope;
} commands[] = {
    {"run", OPTIONS_RUN}, {"check", OPTIONS_CHECK}, {"patch", OPTIONS_PATCH}, {"inspect", OPTIONS_INSPECT}};

static void the_version_names_the_architecture(void **state)
{
    (void)state;
    expect_output(run_command("crtheap.exe --version"), "crtheap " EXPECTED_VERSION " (" OWN ")\n");
}

static void each_command_lists_just_its_own_options(void **state)
{
    (void)state;
    struct run overview = run_command("crtheap.exe --help");
    assert_exit_code(overview, 0);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_contains(overview.out, formatted("  crtheap %s ", commands[i].name));
        struct run help = run_command("crtheap.exe %s --help", commands[i].name);
        expect_output(help, run_command("crtheap.exe help %s", commands[i].name).out);
        for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
            if (row->help)
                assert_int_equal(strstr(help.out, row->help) != NULL, (row->scopes & commands[i].scope) != 0);
        }
    }
}

static void the_manual_lists_every_option(void **state)
{
    (void)state;
    const char *manual = read_file(source_path("docs/command.md"), NULL);
    for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        if (row->help)
            assert_contains(manual, formatted("`--%s", row->name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_names_the_architecture),
        cmocka_unit_test(each_command_lists_just_its_own_options),
        cmocka_unit_test(the_manual_lists_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
