#include "support/files.h"

#include "support/memory.h"
#include "support/test.h"

enum { LONGEST_PATH = 4096 };

char *bin_path(const char *name)
{
    wchar_t self[LONGEST_PATH];
    assert_in_range(GetModuleFileNameW(NULL, self, LONGEST_PATH), 1, LONGEST_PATH - 1);
    *wcsrchr(self, L'\\') = L'\0';
    return formatted("%s\\%s", to_utf8(self), name);
}

static char *path_under(const char *variable, const char *name)
{
    wchar_t folder[LONGEST_PATH];
    if (GetEnvironmentVariableW(to_utf16(variable), folder, LONGEST_PATH) == 0)
        fail_msg("%s is not set: run this test through CTest", variable);
    wchar_t full[LONGEST_PATH];
    GetFullPathNameW(to_utf16(formatted("%s/%s", to_utf8(folder), name)), LONGEST_PATH, full, NULL);
    return to_utf8(full);
}

char *source_path(const char *name)
{
    return path_under("CRTHEAP_TEST_SOURCE", name);
}

char *microsoft_path(const char *name)
{
    return path_under("CRTHEAP_TEST_MICROSOFT", name);
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition)
{
    HANDLE file = CreateFileW(to_utf16(path), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        fail_msg("cannot open %s: error %lu", path, GetLastError());
    return file;
}

char *read_handle(HANDLE file, size_t *size)
{
    DWORD length = GetFileSize(file, NULL);
    char *data = lasting_zeroed((size_t)length + 1);
    SetFilePointer(file, 0, NULL, FILE_BEGIN);
    assert_true(ReadFile(file, data, length, &length, NULL));
    if (size)
        *size = length;
    return data;
}

char *read_file(const char *path, size_t *size)
{
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING);
    char *data = read_handle(file, size);
    CloseHandle(file);
    return data;
}

void write_file(const char *path, const void *data, size_t size)
{
    HANDLE file = open_file(path, GENERIC_WRITE, CREATE_ALWAYS);
    DWORD written;
    assert_true(WriteFile(file, data, (DWORD)size, &written, NULL));
    CloseHandle(file);
}

void write_text_file(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

void copy_file(const char *from, const char *to)
{
    if (!CopyFileW(to_utf16(from), to_utf16(to), FALSE))
        fail_msg("cannot copy %s to %s: error %lu", from, to, GetLastError());
}

void make_folder(const char *path)
{
    if (!CreateDirectoryW(to_utf16(path), NULL) && GetLastError() != ERROR_ALREADY_EXISTS)
        fail_msg("cannot make %s: error %lu", path, GetLastError());
}

bool file_exists(const char *path)
{
    return GetFileAttributesW(to_utf16(path)) != INVALID_FILE_ATTRIBUTES;
}
