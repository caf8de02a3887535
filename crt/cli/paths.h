/* Finds programs, and crtheap's own files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "pe/locate.h"

/* Absolute, with backslashes. Under Wine a Unix path is converted. */
wchar_t *full_path(const char *path);

/* With no backslash at the end. `path` is a full path. */
char *folder_of(const wchar_t *path);

/* Looks in `folders`, which semicolons separate, and then on PATH. NULL when it is not found. */
wchar_t *search_path(const char *folders, const char *name);

/* The full path that a command line means by `name`: a bare name is looked for in the current folder and on
 * PATH, and ".exe" may be left out. A name that is not found is taken as a path. */
wchar_t *find_program(const char *name);

/* Returns 0 once it has found a sound heap DLL of that architecture, or an exit code and prints the cause. */
int find_heap_dll(wchar_t path[PE_PATH_CAPACITY], const wchar_t *dll, bool is_64);

/* The same test and result for a DLL at a known place. */
int check_heap_dll(const wchar_t *path, bool is_64);
