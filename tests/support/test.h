/* CMocka, with the headers it expects before it, and assertions on text. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

static inline void check_contains(const char *text, const char *part, int wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" is %s in:\n", part, wanted ? "missing" : "unwanted");
    /* CMocka cuts each message at 1 KiB. */
    for (size_t left = strlen(text); left > 0;) {
        int piece = left < 512 ? (int)left : 512;
        print_error("%.*s", piece, text);
        text += piece;
        left -= (size_t)piece;
    }
    _fail(file, line);
}

static inline size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

#define assert_contains(text, part) check_contains(text, part, 1, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, 0, __FILE__, __LINE__)

#ifdef __cplusplus
}
#endif
