/* Names and paths from the checked program, which may hold any bytes. */
#pragma once

#include "report/arena.h"

#include <stdbool.h>

/* Valid UTF-8 that stays on one line and cannot steer a terminal. Stray bytes and ASCII controls become
 * `\xNN`; other controls, direction overrides and what XML forbids become `\uNNNN`. */
char *name_printable(struct arena *arena, const char *name);

/* Lower case with forward slashes, so that two spellings of a Windows path compare equal. */
char *path_folded(struct arena *arena, const char *path);

/* Without "." and, where a folder comes before it, without "..". */
char *path_simplified(struct arena *arena, const char *path);

/* A file: URI for an absolute path of either system, else a relative reference. Only ASCII. */
char *path_uri(struct arena *arena, const char *path);

/* What follows the last slash of either kind. */
const char *path_base_name(const char *path);
