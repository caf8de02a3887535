/* Builds a line of text in the caller's buffer, without allocating. What does not fit is dropped. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `length < capacity`, and `bytes[length]` is zero once anything has been added. */
struct text {
    char *bytes;
    size_t capacity;
    size_t length;
};

#define TEXT_IN(array) ((struct text){.bytes = (array), .capacity = sizeof(array)})

void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char character);
void text_add_unsigned(struct text *text, size_t value);
void text_add_signed(struct text *text, ptrdiff_t value);

/* Upper case, padded with zeros to at least `digits`, with no prefix. */
void text_add_hex(struct text *text, size_t value, unsigned digits);

/* "0x" and every digit of the address. */
void text_add_address(struct text *text, const void *address);
