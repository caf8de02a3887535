#include "cli/words.h"

#include <stdbool.h>
#include <stdlib.h>
#include <wchar.h>

#include "cli/memory.h"

static bool ends_word(wchar_t character, bool in_quotes)
{
    return character == 0 || (!in_quotes && (character == L' ' || character == L'\t'));
}

const wchar_t *skip_program_name(const wchar_t *line)
{
    for (bool in_quotes = false; !ends_word(*line, in_quotes); line++)
        in_quotes ^= *line == L'"';
    return line;
}

/* Backslashes are literal, except that before a quote each pair is one, and one left over escapes the quote.
 */
static void copy_backslashes(const wchar_t **in, wchar_t **out)
{
    size_t count = wcsspn(*in, L"\\");
    *in += count;
    bool before_quote = **in == L'"';
    size_t kept = before_quote ? count / 2 : count;
    *out = wmemset(*out, L'\\', kept) + kept;
    if (before_quote && count % 2 == 1)
        *(*out)++ = *(*in)++;
}

char *take_word(const wchar_t **line)
{
    const wchar_t *in = *line + wcsspn(*line, L" \t");
    if (*in == 0)
        return NULL;
    wchar_t *wide = allocate_zeroed(wcslen(in) + 1, sizeof *wide);
    wchar_t *out = wide;
    for (bool in_quotes = false; !ends_word(*in, in_quotes);) {
        if (*in == L'\\') {
            copy_backslashes(&in, &out);
        } else if (*in == L'"' && !(in_quotes && in[1] == L'"')) {
            in_quotes = !in_quotes;
            in++;
        } else {
            in += *in == L'"'; /* two quotes inside quotes are one */
            *out++ = *in++;
        }
    }
    *line = in;
    char *word = narrow(wide);
    free(wide);
    return word;
}
