/* Writes a file so that it appears whole or not at all. Failures leave their cause in GetLastError(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <windows.h>

struct new_file {
    HANDLE handle;
    wchar_t *path, *temporary_path;
};

/* After this, even when it fails, the file must be finished. */
bool new_file_create(struct new_file *file, const char *path);

bool new_file_write(struct new_file *file, const void *bytes, size_t size, uint64_t offset);

/* Puts the file in place of any old one if `keep` is set, and otherwise discards it. True when it is in
 * place. */
bool new_file_finish(struct new_file *file, bool keep);
