#include "support/memory.h"

#include <windows.h>

#include "support/test.h"

void *lasting_zeroed(size_t size)
{
    void *memory = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
    assert_non_null(memory);
    return memory;
}

char *formatted_list(const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = lasting_zeroed(size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_list(format, arguments);
    va_end(arguments);
    return text;
}

wchar_t *to_utf16(const char *utf8)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, utf8, -1, NULL, 0);
    wchar_t *utf16 = lasting_zeroed((size_t)length * sizeof *utf16);
    MultiByteToWideChar(CP_UTF8, 0, utf8, -1, utf16, length);
    return utf16;
}

char *to_utf8(const wchar_t *utf16)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, utf16, -1, NULL, 0, NULL, NULL);
    char *utf8 = lasting_zeroed((size_t)size);
    WideCharToMultiByte(CP_UTF8, 0, utf16, -1, utf8, size, NULL, NULL);
    return utf8;
}
