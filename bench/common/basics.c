#include "common/basics.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit_at_once(EXIT_FAILURE);
}

void exit_at_once(unsigned code)
{
    fflush(NULL);
    TerminateProcess(GetCurrentProcess(), code);
    abort();
}

void *allocate_array(size_t count, size_t size)
{
    void *array = calloc(count, size);
    if (!array)
        fail("out of memory");
    return array;
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = NULL;
    if (__mingw_vasprintf(&string, format, arguments) < 0)
        fail("out of memory");
    va_end(arguments);
    return string;
}

wchar_t *widen(const char *string)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, string, -1, NULL, 0);
    wchar_t *wide = allocate_array((size_t)length, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, string, -1, wide, length);
    return wide;
}

char *narrow(const wchar_t *string)
{
    int length = WideCharToMultiByte(CP_UTF8, 0, string, -1, NULL, 0, NULL, NULL);
    char *bytes = allocate_array((size_t)length, 1);
    WideCharToMultiByte(CP_UTF8, 0, string, -1, bytes, length, NULL, NULL);
    return bytes;
}

FILE *open_file(const char *path, const wchar_t *mode)
{
    wchar_t *wide_path = widen(path);
    FILE *file = _wfopen(wide_path, mode);
    if (!file)
        fail("cannot open %s: %s", path, strerror(errno));
    free(wide_path);
    return file;
}

char *file_stem(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    const char *dot = strrchr(name, '.');
    return format_string("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

double clock_seconds(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&count);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

const char *wine_version(void)
{
    void *export = (void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    return export ? ((const char *(*)(void)) export)() : NULL;
}
