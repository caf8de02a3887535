#include "cli/output.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wctype.h>
#include <windows.h>

enum { ERROR_TEXT_CAPACITY = 512 };

static void write_line(FILE *stream, const wchar_t *prefix, const char *pattern, va_list arguments)
{
    char *text = format_list(pattern, arguments);
    wchar_t *line = widen(text);
    for (wchar_t *character = line; *character; character++) {
        if (iswcntrl(*character))
            *character = L'?';
    }
    /* In this mode the runtime gives a console UTF-16, whatever its code page, and anything else UTF-8. */
    fflush(stream);
    int mode = _setmode(_fileno(stream), _O_U8TEXT);
    fputws(prefix, stream);
    fputws(line, stream);
    fputws(L"\n", stream);
    fflush(stream);
    _setmode(_fileno(stream), mode);
    free(line);
    free(text);
}

void print_line(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    write_line(stdout, L"", pattern, arguments);
    va_end(arguments);
}

void warn(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    write_line(stderr, L"crtheap: ", pattern, arguments);
    va_end(arguments);
}

int fail(enum exit_code code, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    write_line(stderr, L"crtheap: ", pattern, arguments);
    va_end(arguments);
    return (int)code;
}

const char *last_error_text(void)
{
    static char *text;
    DWORD error = GetLastError();
    wchar_t message[ERROR_TEXT_CAPACITY];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, message, ERROR_TEXT_CAPACITY, NULL);
    while (length > 0 && wcschr(L". \r\n", message[length - 1]))
        message[--length] = 0;
    free(text);
    text = length > 0 ? narrow(message) : format("system error %lu", error);
    return text;
}
