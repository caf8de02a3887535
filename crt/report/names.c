#include "report/names.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/attributes.h"

enum { ASCII_END = 0x80, CONTINUATION_MASK = 0xC0, CONTINUATION = 0x80, CONTINUATION_BITS = 6 };

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

struct code_range {
    uint32_t first;
    uint32_t last;
};

static bool in_ranges(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    }
    return false;
}

/* The length of the well-formed UTF-8 sequence at `bytes`, or 0. */
static size_t decode(const unsigned char *bytes, uint32_t *code)
{
    static const struct {
        unsigned char mask, lead;
        struct code_range codes;
    } forms[] = {
        {0x80, 0x00, {0, 0x7F}},
        {0xE0, 0xC0, {0x80, 0x7FF}},
        {0xF0, 0xE0, {0x800, 0xFFFF}},
        {0xF8, 0xF0, {0x10000, 0x10FFFF}},
    };
    static const struct code_range surrogates = {0xD800, 0xDFFF};

    for (size_t more = 0; more < COUNT_OF(forms); more++) {
        if ((bytes[0] & forms[more].mask) != forms[more].lead)
            continue;
        *code = bytes[0] ^ forms[more].lead;
        for (size_t i = 1; i <= more; i++) {
            if ((bytes[i] & CONTINUATION_MASK) != CONTINUATION)
                return 0;
            *code = (*code << CONTINUATION_BITS) | (bytes[i] ^ (uint32_t)CONTINUATION);
        }
        return in_ranges(*code, &forms[more].codes, 1) && !in_ranges(*code, &surrogates, 1) ? more + 1 : 0;
    }
    return 0;
}

static bool is_printable(uint32_t code)
{
    static const struct code_range unprintable[] = {
        {0x0000, 0x001F}, /* C0 controls */
        {0x007F, 0x009F}, /* delete and the C1 controls */
        {0x2028, 0x202E}, /* line and paragraph separators, direction overrides */
        {0x2066, 0x2069}, /* direction isolates */
        {0xFFFE, 0xFFFF}, /* not characters, and forbidden in XML */
    };
    return !in_ranges(code, unprintable, COUNT_OF(unprintable));
}

/* Returns the length of the printable form, and writes it if `out` is given. */
static size_t make_printable(const unsigned char *name, char *out)
{
    size_t total = 0;
    while (*name) {
        char escape[sizeof("\\uFFFFFFFF")];
        uint32_t code = 0;
        size_t used = decode(name, &code);
        size_t length = used;
        const void *piece = name;
        if (used == 0 || !is_printable(code)) {
            piece = escape;
            length = (size_t)(used > 1 ? snprintf(escape, sizeof(escape), "\\u%04X", (unsigned)code)
                                       : snprintf(escape, sizeof(escape), "\\x%02X", *name));
        }
        if (out)
            memcpy(out + total, piece, length);
        total += length;
        name += used ? used : 1;
    }
    return total;
}

char *name_printable(struct arena *arena, const char *name)
{
    char *printable = arena_alloc(arena, make_printable((const unsigned char *)name, NULL) + 1);
    make_printable((const unsigned char *)name, printable);
    return printable;
}

char *path_folded(struct arena *arena, const char *path)
{
    char *folded = arena_copy(arena, path, strlen(path));
    for (char *at = folded; *at; at++)
        *at = (char)(is_slash(*at) ? '/' : tolower((unsigned char)*at));
    return folded;
}

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':' && is_slash(path[2]);
}

char *path_simplified(struct arena *arena, const char *path)
{
    char *simple = arena_alloc(arena, strlen(path) + 1);
    char *end = simple;
    size_t folders = 0; /* how many of the last parts written a ".." may undo */
    while (*path) {
        size_t length = strcspn(path, "/\\");
        size_t with_slash = length + (path[length] != '\0');
        bool up = length == 2 && path[0] == '.' && path[1] == '.';
        if (up && folders > 0) {
            do
                end--;
            while (end > simple && !is_slash(end[-1]));
            folders--;
        } else if (length != 1 || path[0] != '.') {
            folders = up || length == 0 || has_drive(path) ? 0 : folders + 1;
            memcpy(end, path, with_slash);
            end += with_slash;
        }
        path += with_slash;
    }
    *end = '\0';
    return simple;
}

char *path_uri(struct arena *arena, const char *path)
{
    const char *scheme = "";
    if (has_drive(path))
        scheme = "file:///";
    else if (is_slash(path[0]))
        scheme = path[0] == '\\' && path[1] == '\\' ? "file:" : "file://";

    const size_t escape_size = sizeof("%FF");
    size_t length = strlen(scheme);
    char *uri = arena_alloc(arena, length + (strlen(path) * escape_size) + 1);
    memcpy(uri, scheme, length + 1);
    for (const char *at = path; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (is_slash(*at))
            uri[length++] = '/';
        else if ((byte < ASCII_END && isalnum(byte)) || strchr("-._~", byte) ||
                 (at == path + 1 && has_drive(path)))
            uri[length++] = *at;
        else
            length += (size_t)snprintf(uri + length, escape_size, "%%%02X", byte);
    }
    return uri;
}

const char *path_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_slash(name[-1]))
        name--;
    return name;
}
