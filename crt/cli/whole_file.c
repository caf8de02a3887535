#include "cli/whole_file.h"

#include <stdlib.h>
#include <windows.h>

#include "cli/memory.h"

enum { FIRST_CAPACITY = 64 * 1024 };
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static DWORD read_to_end(HANDLE file, size_t limit, char **bytes, size_t *size)
{
    size_t capacity = 0;
    for (DWORD got = 1; got > 0; *size += got) {
        if (*size > limit)
            return ERROR_FILE_TOO_LARGE;
        if (*size == capacity) {
            capacity = capacity ? capacity * 2 : FIRST_CAPACITY;
            char *larger = realloc(*bytes, capacity);
            if (!larger)
                return ERROR_NOT_ENOUGH_MEMORY;
            *bytes = larger;
        }
        if (!ReadFile(file, *bytes + *size, (DWORD)(capacity - *size), &got, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE ? ERROR_SUCCESS : GetLastError();
    }
    return ERROR_SUCCESS;
}

char *read_whole_file(const char *name, size_t limit, size_t *size)
{
    wchar_t *path = widen(name);
    HANDLE file = CreateFileW(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    DWORD error = GetLastError();
    free(path);
    char *bytes = NULL;
    *size = 0;
    if (file != INVALID_HANDLE_VALUE) {
        error = read_to_end(file, limit, &bytes, size);
        CloseHandle(file);
    }
    if (error == ERROR_SUCCESS)
        return bytes;
    free(bytes);
    SetLastError(error);
    return NULL;
}
