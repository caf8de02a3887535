/* Files for Windows tests. Paths are UTF-8, and any failure fails the test. CTest starts each test in an
 * empty folder of its own, so a relative path is scratch space. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <windows.h>

/* Full paths under the folder of the built programs, the checkout, and Microsoft's runtime and programs. */
char *bin_path(const char *name);
char *source_path(const char *name);
char *microsoft_path(const char *name);

/* The contents, with a NUL after them. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
char *read_handle(HANDLE file, size_t *size);
void write_file(const char *path, const void *data, size_t size);
void write_text_file(const char *path, const char *text);
void copy_file(const char *from, const char *to);
void make_folder(const char *path);
bool file_exists(const char *path);
