/* The crtdbg functions, called in a process that links crtheapd.dll. */
#include "fixture.h"

#include "support/runtime.h"

static char reports[1 << 16];
static size_t reports_length;
static int invalid_parameters;
int last_report_type;

static int record_report(int type, char *message, int *result)
{
    size_t length = strlen(message);
    if (length < sizeof reports - reports_length) {
        memcpy(reports + reports_length, message, length + 1);
        reports_length += length;
    }
    last_report_type = type;
    *result = 0;
    return 1;
}

const char *take_reports(void)
{
    const char *text = formatted("%.*s", (int)reports_length, reports);
    reports_length = 0;
    return text;
}

static void count_invalid(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                          unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
    invalid_parameters++;
}

void assert_was_invalid(void)
{
    assert_int_equal(errno, EINVAL);
    assert_int_equal(invalid_parameters, 1);
    errno = invalid_parameters = 0;
}

void assert_filled(const void *bytes, size_t size, unsigned char fill)
{
    for (size_t i = 0; i < size; i++)
        assert_int_equal(((const unsigned char *)bytes)[i], fill);
}

int set_up(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF);
    _CrtSetAllocHook(NULL);
    _CrtSetDumpClient(NULL);
    _CrtSetReportHook(record_report);
    _set_invalid_parameter_handler(count_invalid);
    reports_length = 0;
    errno = invalid_parameters = 0;
    return 0;
}

int main(void)
{
    int failures = run_block_tests();
    failures += run_state_tests();
    failures += run_damage_tests();
    failures += run_report_tests();
    failures += run_library_tests();
    return failures + run_thread_tests();
}
