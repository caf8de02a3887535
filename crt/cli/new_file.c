#include "cli/new_file.h"

#include <stdlib.h>

#include "cli/memory.h"

/* While this is set, the system removes the file even if the command is killed. */
static bool delete_on_close(HANDLE handle, bool on)
{
    FILE_DISPOSITION_INFO disposition = {on};
    return SetFileInformationByHandle(handle, FileDispositionInfo, &disposition, sizeof disposition);
}

bool new_file_create(struct new_file *file, const char *path)
{
    char *temporary = format("%s.%lu.tmp", path, GetCurrentProcessId());
    file->path = widen(path);
    file->temporary_path = widen(temporary);
    free(temporary);
    file->handle = CreateFileW(file->temporary_path, GENERIC_WRITE | DELETE, 0, NULL, CREATE_NEW,
                               FILE_ATTRIBUTE_NORMAL, NULL);
    return file->handle != INVALID_HANDLE_VALUE && delete_on_close(file->handle, true);
}

bool new_file_write(struct new_file *file, const void *bytes, size_t size, uint64_t offset)
{
    LARGE_INTEGER position = {.QuadPart = (LONGLONG)offset};
    DWORD written;
    if (!SetFilePointerEx(file->handle, position, NULL, FILE_BEGIN) ||
        !WriteFile(file->handle, bytes, (DWORD)size, &written, NULL))
        return false;
    SetLastError(ERROR_DISK_FULL);
    return written == size;
}

bool new_file_finish(struct new_file *file, bool keep)
{
    bool was_created = file->handle != INVALID_HANDLE_VALUE;
    keep = keep && was_created && FlushFileBuffers(file->handle) && delete_on_close(file->handle, false);
    DWORD error = GetLastError();
    if (was_created)
        CloseHandle(file->handle);
    if (keep && !MoveFileExW(file->temporary_path, file->path, MOVEFILE_REPLACE_EXISTING)) {
        error = GetLastError();
        keep = false;
    }
    if (was_created && !keep)
        DeleteFileW(file->temporary_path);
    free(file->temporary_path);
    free(file->path);
    SetLastError(error);
    return keep;
}
