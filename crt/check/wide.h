/* Builds paths and command lines in the caller's buffer. What does not fit is dropped. */
#pragma once

#include <stddef.h>

/* Room for a path of the usual kind, or a command line that holds two. */
enum { WIDE_CAPACITY = 2048 };

/* `length < capacity`, and `units[length]` is zero once anything has been added. */
struct wide {
    wchar_t *units;
    size_t capacity;
    size_t length;
};

#define WIDE_IN(array) ((struct wide){.units = (array), .capacity = sizeof(array) / sizeof(wchar_t)})

void wide_add(struct wide *wide, const wchar_t *string);

/* Adds a file name that no other process makes. */
void wide_add_unique(struct wide *wide);

/* Returns the number of bytes, which have no terminator. With no capacity it only counts. */
size_t wide_to_utf8(const wchar_t *string, char *bytes, size_t capacity);
