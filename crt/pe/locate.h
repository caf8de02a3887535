/* Finds crtheap's own files, for either architecture. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PE_PATH_CAPACITY = 1024 };

#define PE_THIS_IS_64 (sizeof(void *) == sizeof(uint64_t))

/* The base of the module that this code is linked into. */
void *pe_this_module(void);

/* Looks for `name` beside this module or, for the other architecture, in the folder whose path says x86 where
 * ours says x64, or the reverse. */
bool pe_locate(wchar_t path[PE_PATH_CAPACITY], const wchar_t *name, bool is_64);

bool pe_is_file(const wchar_t *path);

static inline const char *pe_architecture_name(bool is_64)
{
    return is_64 ? "x64" : "x86";
}
