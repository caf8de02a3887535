/* _CrtDbgReport, its macros, its hooks and its files. */
#include "fixture.h"

#include <windows.h>

#include "support/files.h"

static int report_with_list(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = _VCrtDbgReportA(_CRT_WARN, NULL, NULL, 0, NULL, format, arguments);
    va_end(arguments);
    return result;
}

static int wide_report_with_list(const wchar_t *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = _VCrtDbgReportW(_CRT_WARN, NULL, NULL, 0, NULL, format, arguments);
    va_end(arguments);
    return result;
}

static void reports_are_formatted(void **state)
{
    (void)state;
    SetLastError(77);
    assert_int_equal(_CrtDbgReport(_CRT_ERROR, "a%s.c", 3, "module", "%s %zu %.2f|", "x", (size_t)5, 1.5), 0);
    assert_int_equal(GetLastError(), 77);
    assert_int_equal(last_report_type, _CRT_ERROR);
    _CrtDbgReportW(_CRT_WARN, L"\u4e2d.c", 4, NULL, L"%s %hs|", L"\u00e9", "y");
    assert_int_equal(report_with_list("%d|", 1), 0);
    assert_int_equal(wide_report_with_list(L"%d|", 2), 0);
    assert_string_equal(take_reports(), "a%s.c(3) : x 5 1.50|\u4e2d.c(4) : \u00e9 y|1|2|");

    _CrtDbgReport(_CRT_ASSERT, "a.c", 1, NULL, NULL);
    _CrtDbgReportW(_CRT_ASSERT, NULL, 0, NULL, L"%d", 5);
    assert_string_equal(take_reports(), "a.c(1) : Assertion failed!\nAssertion failed: 5\n");
    assert_int_equal(_CrtDbgReport(_CRT_ERRCNT, NULL, 0, NULL, "x"), -1);
    assert_int_equal(_CrtDbgReportW(-1, NULL, 0, NULL, L"x"), -1);
}

static void a_long_report_is_cut(void **state)
{
    (void)state;
    _CrtDbgReport(_CRT_ASSERT, NULL, 0, NULL, "%9000d", 1);
    const char *narrow = take_reports();
    assert_int_equal(strlen(narrow), 4095);
    assert_int_equal(narrow[4094], '\n');
    _CrtDbgReportW(_CRT_ASSERT, NULL, 0, NULL, L"%9000d", 1);
    assert_string_equal(take_reports(), narrow);
}

static void the_macros_report(void **state)
{
    (void)state;
    int evaluations = 0;
    _ASSERT(++evaluations);
    _ASSERTE(++evaluations);
    assert_int_equal(evaluations, 2);
    _RPT0(_CRT_WARN, "100%|");
    _RPT2(_CRT_WARN, "%d%d|", 1, 2);
    _RPTW0(_CRT_WARN, L"w%|");
    _RPTW5(_CRT_WARN, L"%d%d%d%d%d", 1, 2, 3, 4, 5);
    assert_string_equal(take_reports(), "100%|12|w%|12345");

#define REPORTS(macro, text) \
    macro, assert_string_equal(take_reports(), formatted("%s(%d) : %s", __FILE__, __LINE__, text))
    REPORTS(_ASSERT(0), "Assertion failed!\n");
    REPORTS(_ASSERTE(5 % 5), "Assertion failed: 5 % 5\n");
    REPORTS(_ASSERT_EXPR(0, L"why"), "Assertion failed: why\n");
    REPORTS(_RPTF1(_CRT_WARN, "%d", 6), "6");
    REPORTS(_RPTFW0(_CRT_WARN, L"7"), "7");
}

static char calls[100];
static int wide_answer;

static int narrow_hook(int type, char *message, int *result)
{
    (void)type, (void)result;
    strcat(strcat(calls, "n"), message);
    return FALSE;
}

static int wide_hook(int type, wchar_t *message, int *result)
{
    (void)type;
    strcat(strcat(calls, "w"), to_utf8(message));
    *result = wide_answer ? 42 : 0;
    return wide_answer;
}

static void hooks_run_newest_first_until_one_answers(void **state)
{
    (void)state;
    assert_non_null(_CrtGetReportHook());
    assert_int_equal(_CrtSetReportHook2(_CRT_RPTHOOK_INSTALL, narrow_hook), 1);
    assert_int_equal(_CrtSetReportHookW2(_CRT_RPTHOOK_INSTALL, wide_hook), 1);
    _RPT0(_CRT_WARN, "1");
    assert_int_equal(_CrtSetReportHook2(_CRT_RPTHOOK_INSTALL, narrow_hook), 2);
    _RPTW0(_CRT_WARN, L"2");
    assert_int_equal(_CrtSetReportHook2(_CRT_RPTHOOK_REMOVE, narrow_hook), 1);
    wide_answer = TRUE;
    assert_int_equal(_CrtDbgReport(_CRT_WARN, NULL, 0, NULL, "3"), 42);
    assert_int_equal(_CrtSetReportHook2(_CRT_RPTHOOK_REMOVE, narrow_hook), 0);
    assert_int_equal(_CrtSetReportHookW2(_CRT_RPTHOOK_REMOVE, wide_hook), 0);
    _RPT0(_CRT_WARN, "4");
    assert_string_equal(calls, "w1n1n2w2n3w3");
    assert_string_equal(take_reports(), "124");

    assert_int_equal(_CrtSetReportHook2(_CRT_RPTHOOK_REMOVE, narrow_hook), -1);
    assert_int_equal(errno, EINVAL);
    assert_int_equal(_CrtSetReportHook2(2, narrow_hook), -1);
    assert_was_invalid();
    assert_int_equal(_CrtSetReportHookW2(_CRT_RPTHOOK_INSTALL, NULL), -1);
    assert_was_invalid();
}

static void modes_and_files_are_kept_for_each_type(void **state)
{
    (void)state;
    assert_int_equal(_CrtSetReportMode(_CRT_WARN, _CRTDBG_REPORT_MODE), _CRTDBG_MODE_DEBUG);
    assert_int_equal(_CrtSetReportMode(_CRT_ERROR, _CRTDBG_MODE_FILE), _CRTDBG_MODE_WNDW);
    assert_int_equal(_CrtSetReportMode(_CRT_ASSERT, _CRTDBG_REPORT_MODE), _CRTDBG_MODE_WNDW);
    HANDLE file = CreateFileA("reports.txt", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    assert_ptr_equal(_CrtSetReportFile(_CRT_ERROR, file), _CRTDBG_INVALID_HFILE);
    assert_ptr_equal(_CrtSetReportFile(_CRT_ERROR, _CRTDBG_REPORT_FILE), file);
    _CrtSetReportHook(NULL);
    _RPT0(_CRT_ERROR, "narrow\n");
    _RPTW0(_CRT_ERROR, L"wid\u00e9\n");
    _CrtSetReportMode(_CRT_ERROR, 0);
    _RPT0(_CRT_ERROR, "silenced\n");
    CloseHandle(file);
    assert_string_equal(read_file("reports.txt", NULL), "narrow\nwid\u00e9\n");

    assert_int_equal(_CrtSetReportMode(_CRT_ERRCNT, 0), -1);
    assert_was_invalid();
    assert_int_equal(_CrtSetReportMode(_CRT_WARN, 8), -1);
    assert_was_invalid();
    assert_ptr_equal(_CrtSetReportFile(-1, NULL), _CRTDBG_HFILE_ERROR);
    assert_was_invalid();
}

int run_report_tests(void)
{
    const struct CMUnitTest reports[] = {
        TEST(reports_are_formatted),
        TEST(a_long_report_is_cut),
        TEST(the_macros_report),
        TEST(hooks_run_newest_first_until_one_answers),
        TEST(modes_and_files_are_kept_for_each_type),
    };
    return cmocka_run_group_tests(reports, NULL, NULL);
}
