#include "modes/modes.h"

#include "common/basics.h"

#include <string.h>

void append_string(struct strings *strings, const char *value)
{
    if (strings->count == MAX_REPEATS)
        fail("more than %d of one kind of argument, at %s", MAX_REPEATS, value);
    strings->items[strings->count++] = value;
}

struct named split_name(const char *text)
{
    size_t length = strcspn(text, "=/\\");
    if (text[length] != '=')
        return (struct named){file_stem(text), text};
    return (struct named){format_string("%.*s", (int)length, text), text + length + 1};
}
