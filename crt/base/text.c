#include "base/text.h"

#include "base/bits.h"

void text_add_char(struct text *text, char character)
{
    if (text->length + 1 < text->capacity)
        text->bytes[text->length++] = character;
    text->bytes[text->length] = 0;
}

void text_add(struct text *text, const char *string)
{
    text->bytes[text->length] = 0;
    while (*string)
        text_add_char(text, *string++);
}

static void add_number(struct text *text, size_t value, unsigned base, unsigned digits)
{
    char reversed[WORD_BITS];
    unsigned count = 0;
    do {
        reversed[count++] = "0123456789ABCDEF"[value % base];
        value /= base;
    } while (value);
    for (; digits > count; digits--)
        text_add_char(text, '0');
    while (count)
        text_add_char(text, reversed[--count]);
}

void text_add_unsigned(struct text *text, size_t value)
{
    add_number(text, value, 10, 1);
}

void text_add_signed(struct text *text, ptrdiff_t value)
{
    if (value < 0)
        text_add_char(text, '-');
    text_add_unsigned(text, value < 0 ? 0 - (size_t)value : (size_t)value);
}

void text_add_hex(struct text *text, size_t value, unsigned digits)
{
    add_number(text, value, 16, digits);
}

void text_add_address(struct text *text, const void *address)
{
    text_add(text, "0x");
    text_add_hex(text, (uintptr_t)address, 2 * sizeof address);
}
