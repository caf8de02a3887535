/* Splits a command line by the C runtime's rules, one word at a time, so that what is left stays as typed. */
#pragma once

#include <stddef.h>

/* What follows the program's name, which has no escapes. */
const wchar_t *skip_program_name(const wchar_t *line);

/* Returns the next word as UTF-8 and moves `*line` to its end; NULL when there is none. */
char *take_word(const wchar_t **line);
