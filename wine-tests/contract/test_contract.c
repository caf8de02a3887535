/*
 * Compares the probe's answers with Microsoft's: those of the real ucrtbase.dll when it is the runtime, and
 * otherwise the ones recorded from its x64 version 10.0.26100 under Wine.
 */
#include "support/files.h"
#include "support/process.h"
#include "support/runtime.h"
#include "support/test.h"

enum { CORE_CASES = 209, QUIRK_CASES = 33 };

static const char *answers_of(const char *arguments)
{
    struct run run = run_command("contract_probe.exe %s", arguments);
    assert_exit_code(run, 0);
    return run.out;
}

static const char *recorded_answers(void)
{
    return read_file(source_path("wine-tests/contract/microsoft_answers.txt"), NULL);
}

static const char *microsoft_answers(void)
{
    assert_expected_runtime("ucrtbase.dll");
    return on_microsoft_runtime() ? answers_of("ucrtbase.dll") : recorded_answers();
}

/* Takes the first line off the text, with either kind of line end. */
static int take_line(const char **text, const char **line)
{
    size_t length = strcspn(*line = *text, "\r\n");
    *text += length + strspn(*text + length, "\r\n");
    return (int)length;
}

static void assert_same_answers(const char *expected, const char *actual)
{
    int core = 0, quirks = 0, wrong = 0;
    while (*expected != '\0' || *actual != '\0') {
        const char *wanted, *got;
        int wanted_length = take_line(&expected, &wanted);
        int got_length = take_line(&actual, &got);
        if (wanted_length != got_length || memcmp(wanted, got, (size_t)got_length) != 0) {
            print_error("Microsoft: %.*s\n    probe: %.*s\n", wanted_length, wanted, got_length, got);
            wrong++;
        }
        core += wanted[0] == 'c';
        quirks += wanted[0] == 'q';
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(core, CORE_CASES);
    assert_int_equal(quirks, QUIRK_CASES);
}

static void release_heap_agrees(void **state)
{
    (void)state;
    assert_same_answers(microsoft_answers(), answers_of("crtheap.dll"));
}

static void debug_heap_agrees(void **state)
{
    (void)state;
    assert_same_answers(microsoft_answers(), answers_of("crtheapd.dll"));
}

static void redirected_runtime_agrees(void **state)
{
    (void)state;
    assert_same_answers(microsoft_answers(), answers_of("ucrtbase.dll crtheap.dll"));
}

static void release_heap_agrees_in_a_redirected_process(void **state)
{
    (void)state;
    assert_same_answers(microsoft_answers(), answers_of("crtheap.dll crtheap.dll"));
}

static void recording_is_current(void **state)
{
    (void)state;
    assert_same_answers(microsoft_answers(), recorded_answers());
}

int main(void)
{
    const struct CMUnitTest on_any_runtime[] = {
        cmocka_unit_test(release_heap_agrees),
        cmocka_unit_test(debug_heap_agrees),
        cmocka_unit_test(release_heap_agrees_in_a_redirected_process),
    };
    const struct CMUnitTest on_microsofts[] = {
        cmocka_unit_test(recording_is_current),
        cmocka_unit_test(redirected_runtime_agrees),
    };
    int failures = cmocka_run_group_tests(on_any_runtime, NULL, NULL);
    return failures + (on_microsoft_runtime() ? cmocka_run_group_tests(on_microsofts, NULL, NULL) : 0);
}
