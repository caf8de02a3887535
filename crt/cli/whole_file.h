/* Reads a file, or a pipe, that others may still be writing to. */
#pragma once

#include <stddef.h>

/* The contents, from malloc, or NULL with the cause in GetLastError(). */
char *read_whole_file(const char *name, size_t limit, size_t *size);
