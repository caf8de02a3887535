#include "check/wide.h"

#include <windows.h>

#include "base/text.h"

static void add_unit(struct wide *wide, wchar_t unit)
{
    if (wide->length + 1 < wide->capacity) {
        wide->units[wide->length++] = unit;
        wide->units[wide->length] = 0;
    }
}

void wide_add(struct wide *wide, const wchar_t *string)
{
    while (*string != 0)
        add_unit(wide, *string++);
}

void wide_add_unique(struct wide *wide)
{
    char bytes[sizeof "4294967295-FFFFFFFF"];
    struct text name = TEXT_IN(bytes);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    text_add_unsigned(&name, GetCurrentProcessId());
    text_add_char(&name, '-');
    text_add_hex(&name, now.dwLowDateTime, 1);
    for (size_t i = 0; i < name.length; i++)
        add_unit(wide, (wchar_t)bytes[i]);
}

size_t wide_to_utf8(const wchar_t *string, char *bytes, size_t capacity)
{
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, string, lstrlenW(string), bytes, (int)capacity, NULL,
                                       NULL);
}
