/* _CrtDbgReport and its relatives, which put a report's text together. */
#include "debug/report.h"

#include <windows.h>

#include "base/text.h"
#include "debug/runtime.h"

/* The UCRT's printf options: always terminate, and in a wide format let %s mean a wide string. */
enum { PRINTF_TRUNCATE = 2, PRINTF_LEGACY_WIDE = 4 };

/* A character takes at most this many bytes of UTF-8 for each wchar_t. */
enum { UTF8_PER_UNIT = 3 };

typedef int print_fn(unsigned long long options, void *buffer, size_t capacity, const void *format,
                     void *locale, va_list arguments);

static int report_send(const struct report *report)
{
    DWORD last_error = GetLastError();
    int result = 0;
    if (!report_to_hooks(report, &result))
        result = report_to_outputs(report);
    SetLastError(last_error);
    return result;
}

void report_from_heap(int type, char *text)
{
    if (report_send(&(struct report){.type = type, .text = text, .is_of_heap = true}) == REPORT_BREAK)
        DebugBreak();
}

static void add_opening(struct text *text, int type, const char *file, int line, bool has_message)
{
    text_add(text, "");
    if (file) {
        text_add(text, file);
        text_add_char(text, '(');
        text_add_signed(text, line);
        text_add(text, ") : ");
    }
    if (type == _CRT_ASSERT)
        text_add(text, has_message ? "Assertion failed: " : "Assertion failed!");
}

int _VCrtDbgReportA(int type, void *caller, const char *file, int line, const char *module,
                    const char *format, va_list arguments)
{
    (void)caller, (void)module;
    print_fn *print = format ? runtime_universal_function("__stdio_common_vsprintf") : NULL;
    if (!is_report_type(type) || (format && !print))
        return -1;

    char bytes[REPORT_CAPACITY];
    struct text text = {.bytes = bytes, .capacity = REPORT_CAPACITY - 1}; /* leaves room for a line end */
    add_opening(&text, type, file, line, format != NULL);
    if (format)
        print(PRINTF_TRUNCATE, bytes + text.length, text.capacity - text.length, format, NULL, arguments);
    if (type == _CRT_ASSERT)
        lstrcatA(bytes, "\n");
    return report_send(&(struct report){.type = type, .text = bytes});
}

int _VCrtDbgReportW(int type, void *caller, const wchar_t *file, int line, const wchar_t *module,
                    const wchar_t *format, va_list arguments)
{
    (void)caller, (void)module;
    print_fn *print = format ? runtime_universal_function("__stdio_common_vswprintf") : NULL;
    if (!is_report_type(type) || (format && !print))
        return -1;

    wchar_t wide[REPORT_CAPACITY];
    char bytes[REPORT_CAPACITY * UTF8_PER_UNIT];
    lstrcpynW(wide, file ? file : L"", REPORT_CAPACITY / 2);
    int length = lstrlenW(wide);
    struct text opening = TEXT_IN(bytes);
    add_opening(&opening, type, file ? "" : NULL, line, format != NULL);
    length += MultiByteToWideChar(CP_UTF8, 0, bytes, -1, wide + length, REPORT_CAPACITY - length) - 1;
    if (format)
        print(PRINTF_TRUNCATE | PRINTF_LEGACY_WIDE, wide + length, (size_t)(REPORT_CAPACITY - 1 - length),
              format, NULL, arguments);
    if (type == _CRT_ASSERT)
        lstrcatW(wide, L"\n");
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, bytes, sizeof bytes, NULL, NULL);
    return report_send(&(struct report){.type = type, .text = bytes, .wide = wide});
}

int _CrtDbgReport(int type, const char *file, int line, const char *module, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = _VCrtDbgReportA(type, NULL, file, line, module, format, arguments);
    va_end(arguments);
    return result;
}

int _CrtDbgReportW(int type, const wchar_t *file, int line, const wchar_t *module, const wchar_t *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = _VCrtDbgReportW(type, NULL, file, line, module, format, arguments);
    va_end(arguments);
    return result;
}
