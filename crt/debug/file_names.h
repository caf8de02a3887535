/* A block stores only the address of its file name, as in Microsoft's heap. These make that safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/atomics.h"

/* Set once any block has a name; until then an unload costs nothing. */
extern atomic_bool file_names_in_use;

/* From now on, the names in a module that is being unloaded are copied, and its blocks point at the copies.
 */
void file_names_outlive_modules(void);

/* Copies as much of a name as fits. False if its memory cannot be read. */
bool file_name_read(const char *name, char *copy, size_t capacity);
