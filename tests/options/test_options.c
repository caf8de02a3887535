#include <stdio.h>

#include "base/bits.h"
#include "options/table.h"
#include "support/test.h"

static struct options options;
static char error_line[OPTIONS_ERROR_CAPACITY];

/* Returns the error, or "". */
static const char *parse(const char *text)
{
    static char words[4096];
    struct text error = TEXT_IN(error_line);
    text_add(&error, "");
    text_add(&TEXT_IN(words), text);
    options_init(&options);
    bool parsed = options_parse(&options, words, &error);
    assert_int_equal(parsed, error.length == 0);
    return error_line;
}

static unsigned take(enum option_scope scope, const char *word, const char *next)
{
    options_init(&options);
    return options_take(&options, scope, word, next, &TEXT_IN(error_line));
}

static const char *written(void)
{
    static char text[4096];
    assert_true(options_write(&options, &TEXT_IN(text)));
    return text;
}

static void nothing_gives_the_defaults(void **state)
{
    (void)state;
    assert_string_equal(parse(" \t\r\n"), "");
    assert_false(options.children || options.stats || options.check || options.fail_alloc || options.sarif);
    assert_int_equal(options.leaks, LEAKS_UNREACHABLE);
    assert_int_equal(options.guard_pages, GUARD_PAGES_OFF);
    assert_int_equal(options.quarantine, 16 * MIB);
    assert_int_equal(options.stack_depth, 16);
    assert_int_equal(options.error_exitcode, 23);
    assert_string_equal(written(), "");
}

static void each_switch_sets_only_itself(void **state)
{
    (void)state;
    const char *names[] = {"children", "--stats", "tolerant=1", "static-crt", "no-system-guard", "check"};
    const bool *fields[] = {&options.children,   &options.stats,           &options.tolerant,
                            &options.static_crt, &options.no_system_guard, &options.check};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_string_equal(parse(names[i]), "");
        for (size_t j = 0; j < sizeof names / sizeof *names; j++)
            assert_int_equal(*fields[j], i == j);
    }
}

static void values_are_read(void **state)
{
    (void)state;
    assert_string_equal(parse("leaks=all guard-pages fail-alloc=7+ quarantine=3k --stack-depth 64\r\n"
                              "error-exitcode=0 sarif=C:\\a=b\\ junit j.xml print-suppressions"),
                        "");
    assert_true(options.check && options.fail_alloc_from && options.print_suppressions);
    assert_int_equal(options.leaks, LEAKS_ALL);
    assert_int_equal(options.guard_pages, GUARD_PAGES_AFTER);
    assert_int_equal(options.fail_alloc, 7);
    assert_int_equal(options.quarantine, 3 * KIB);
    assert_int_equal(options.stack_depth, 64);
    assert_int_equal(options.error_exitcode, 0);
    assert_string_equal(options.sarif, "C:\\a=b\\");
    assert_string_equal(options.junit, "j.xml");
}

static void the_last_value_wins(void **state)
{
    (void)state;
    assert_string_equal(parse("stats fail-alloc=2+ quarantine=1G stats=0 fail-alloc=3"), "");
    assert_false(options.stats || options.fail_alloc_from);
    assert_int_equal(options.quarantine, 1024 * MIB);
    assert_string_equal(written(), "stats=0 fail-alloc=3 quarantine=1G");
}

static void suppression_files_add_up_to_a_limit(void **state)
{
    (void)state;
    assert_string_equal(parse("suppressions=a suppressions=b suppressions=a"), "");
    assert_string_equal(written(), "suppressions=a suppressions=b");
    char text[4096] = "";
    for (int i = 0; i <= OPTIONS_MAX_SUPPRESSIONS; i++) {
        assert_string_equal(parse(text), "");
        sprintf(text + strlen(text), " suppressions=%d", i);
    }
    assert_contains(parse(text), "at most 32");
}

static void errors_name_the_option(void **state)
{
    (void)state;
    assert_string_equal(parse("stats leak=all"), "unknown option 'leak'");
    assert_string_equal(parse("leaks=some"),
                        "bad value 'some' for --leaks: expected unreachable, all or none");
    assert_string_equal(parse("sarif"), "no value for --sarif: expected a path");
    assert_string_equal(parse("sarif= stats"), "no value for --sarif: expected a path");
    assert_string_equal(parse("stats sarif=\"a b"), "no closing quote in 'sarif=a b'");
    assert_string_equal(parse("\"two\nlines\""), "unknown option 'two?lines'");
    assert_string_equal(parse("output=a"), "option 'output' is only a flag");
}

static void bad_numbers_are_refused(void **state)
{
    (void)state;
    const char *texts[] = {"stack-depth=0",
                           "stack-depth=65",
                           "stack-depth=4294967297",
                           "error-exitcode=256",
                           "error-exitcode=-1",
                           "fail-alloc=0",
                           "fail-alloc=1++",
                           "fail-alloc=+",
                           "quarantine=1T",
                           "quarantine=1MM",
                           "quarantine=M",
                           "quarantine=17179869184G",
                           "stats=2",
                           "guard-pages=1",
                           "fail-alloc=18446744073709551617"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_contains(parse(texts[i]), "bad value");
}

static void flags_need_dashes_and_the_right_command(void **state)
{
    (void)state;
    assert_int_equal(take(OPTIONS_RUN, "--stats", "app.exe"), 1);
    assert_int_equal(take(OPTIONS_CHECK, "--guard-pages", "before"), 1);
    assert_int_equal(take(OPTIONS_PATCH, "-o", "out.exe"), 2);
    assert_string_equal(options.output, "out.exe");
    assert_string_equal(written(), "");
    assert_int_equal(take(OPTIONS_RUN, "stats", NULL), 0);
    assert_int_equal(take(OPTIONS_CHECK, "--sarif", "--"), 0);
    assert_int_equal(take(OPTIONS_RUN, "--leaks=all", NULL), 0);
    assert_string_equal(error_line, "option '--leaks' does not apply to this command");
}

static void any_path_survives_being_written(void **state)
{
    (void)state;
    const char *paths[] = {
        "a b", "\"", "\"\" \"", "ends\\", "--stats", "tab\tline\n", "\xE6\x97\xA5 \xC3\xA9"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        parse("stats print-suppressions");
        assert_true(options_set(&options, OPTION_SARIF, paths[i], &TEXT_IN(error_line)));
        assert_string_equal(parse(written()), "");
        assert_string_equal(options.sarif, paths[i]);
        assert_true(options.stats && options.print_suppressions);
    }
}

static void writing_says_when_it_does_not_fit(void **state)
{
    (void)state;
    char small[8];
    parse("children stats");
    assert_false(options_write(&options, &TEXT_IN(small)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_gives_the_defaults),
        cmocka_unit_test(each_switch_sets_only_itself),
        cmocka_unit_test(values_are_read),
        cmocka_unit_test(the_last_value_wins),
        cmocka_unit_test(suppression_files_add_up_to_a_limit),
        cmocka_unit_test(errors_name_the_option),
        cmocka_unit_test(bad_numbers_are_refused),
        cmocka_unit_test(flags_need_dashes_and_the_right_command),
        cmocka_unit_test(any_path_survives_being_written),
        cmocka_unit_test(writing_says_when_it_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
