#include "pe/locate.h"

#include <windows.h>

enum { ARCHITECTURE_NAME_LENGTH = 3 };

extern IMAGE_DOS_HEADER __ImageBase; /* defined by the linker */

void *pe_this_module(void)
{
    return &__ImageBase;
}

bool pe_is_file(const wchar_t *path)
{
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static bool swap_architecture(wchar_t *text, bool to_64)
{
    const char *from = pe_architecture_name(!to_64);
    const char *to = pe_architecture_name(to_64);
    for (size_t i = 0; i < ARCHITECTURE_NAME_LENGTH; i++) {
        if (text[i] != (wchar_t)from[i])
            return false;
    }
    for (size_t i = 0; i < ARCHITECTURE_NAME_LENGTH; i++)
        text[i] = (wchar_t)to[i];
    return true;
}

bool pe_locate(wchar_t path[PE_PATH_CAPACITY], const wchar_t *name, bool is_64)
{
    size_t folder_length = GetModuleFileNameW(pe_this_module(), path, PE_PATH_CAPACITY);
    while (folder_length > 0 && path[folder_length - 1] != L'\\')
        folder_length--;
    lstrcpynW(path + folder_length, name, (int)(PE_PATH_CAPACITY - folder_length));
    if (is_64 == PE_THIS_IS_64)
        return pe_is_file(path);

    /* Unpacking a zip may repeat its name in two folders, so each swap is kept for the next. */
    for (size_t i = folder_length; i-- > 0;) {
        if (swap_architecture(path + i, is_64) && pe_is_file(path))
            return true;
    }
    return false;
}
