#include "options/options.h"

#include <string.h>

#include "options/table.h"

enum { MAX_SHOWN = 120 }; /* of a user's word in an error, so that the rest of the line fits */

static void add_shown(struct text *error, const char *word, size_t length)
{
    text_add_char(error, '\'');
    for (size_t i = 0; i < length && i < MAX_SHOWN; i++)
        text_add_char(error, (char)((unsigned char)word[i] < ' ' ? '?' : word[i]));
    text_add(error, length > MAX_SHOWN ? "...'" : "'");
}

static void add_value_error(struct text *error, const struct option_row *row, const char *value)
{
    if (value && *value) {
        text_add(error, "bad value ");
        add_shown(error, value, strlen(value));
    } else {
        text_add(error, "no value");
    }
    text_add(error, " for --");
    text_add(error, row->name);
    text_add(error, ": expected ");
    text_add(error, row->expected);
}

bool options_set(struct options *options, enum option_id id, const char *value, struct text *error)
{
    const struct option_row *row = &option_table[id];
    if (!value)
        value = row->bare_value;
    if (!value || !*value || !option_store(options, row, value)) {
        add_value_error(error, row, value);
        return false;
    }
    options->given[id] = value;
    /* Whatever their order, so that the options mean the same once they have been written out again. */
    for (unsigned other = 0; other < OPTION_COUNT; other++)
        options->check |= options->given[other] && option_table[other].starts_checks;
    return true;
}

static bool starts_with_dashes(const char *word)
{
    return word[0] == '-' && word[1] == '-';
}

static bool is_named(const struct option_row *row, enum option_scope scope, const char *word, size_t length)
{
    if (length == 2 && word[0] == '-' && word[1] == row->letter)
        return true;
    size_t dashes = starts_with_dashes(word) ? 2 : 0;
    return (dashes || scope == OPTIONS_TEXT) && length - dashes == strlen(row->name) &&
           memcmp(word + dashes, row->name, length - dashes) == 0;
}

/* OPTION_COUNT after an error. */
static enum option_id find_option(enum option_scope scope, const char *word, size_t length,
                                  struct text *error)
{
    unsigned id = 0;
    while (id < OPTION_COUNT && !is_named(&option_table[id], scope, word, length))
        id++;
    if (id < OPTION_COUNT && (option_table[id].scopes & scope))
        return (enum option_id)id;
    text_add(error, id == OPTION_COUNT ? "unknown option " : "option ");
    add_shown(error, word, length);
    if (id < OPTION_COUNT)
        text_add(error, scope == OPTIONS_TEXT ? " is only a flag" : " does not apply to this command");
    return OPTION_COUNT;
}

unsigned options_take(struct options *options, enum option_scope scope, const char *word, const char *next,
                      struct text *error)
{
    size_t length = 0;
    while (word[length] && word[length] != '=')
        length++;
    enum option_id id = find_option(scope, word, length, error);
    if (id == OPTION_COUNT)
        return 0;

    const char *value = word[length] ? word + length + 1 : NULL;
    bool takes_next = !value && !option_table[id].bare_value && next && !starts_with_dashes(next);
    if (!options_set(options, id, takes_next ? next : value, error))
        return 0;
    return takes_next ? 2 : 1;
}

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

struct splitter {
    char *rest;
    bool in_quotes; /* once a word is cut: its quote was never closed */
};

/* NULL at the end of the text. */
static char *cut_word(struct splitter *splitter)
{
    char *in = splitter->rest;
    while (is_space(*in))
        in++;
    if (!*in)
        return NULL;
    char *word = in;
    char *out = in;
    for (; *in && (splitter->in_quotes || !is_space(*in)); in++) {
        if (*in != '"')
            *out++ = *in;
        else if (splitter->in_quotes && in[1] == '"')
            *out++ = *in++;
        else
            splitter->in_quotes = !splitter->in_quotes;
    }
    splitter->rest = *in ? in + 1 : in;
    *out = 0;
    return word;
}

bool options_parse(struct options *options, char *text, struct text *error)
{
    struct splitter splitter = {0};
    splitter.rest = text;
    for (const char *word = cut_word(&splitter); word;) {
        const char *next = cut_word(&splitter);
        if (splitter.in_quotes) {
            const char *last = next ? next : word;
            text_add(error, "no closing quote in ");
            add_shown(error, last, strlen(last));
            return false;
        }
        unsigned taken = options_take(options, OPTIONS_TEXT, word, next, error);
        if (taken == 0)
            return false;
        word = taken == 1 ? next : cut_word(&splitter);
    }
    return true;
}

static bool needs_quotes(const char *value)
{
    while (*value && *value != '"' && !is_space(*value))
        value++;
    return *value != 0;
}

static void write_option(struct text *text, const struct option_row *row, const char *value)
{
    text_add(text, text->length ? " " : "");
    text_add(text, row->name);
    if (row->bare_value && strcmp(value, row->bare_value) == 0)
        return;
    const char *quote = needs_quotes(value) ? "\"" : "";
    text_add_char(text, '=');
    text_add(text, quote);
    for (; *value; value++) {
        if (*value == '"')
            text_add_char(text, '"');
        text_add_char(text, *value);
    }
    text_add(text, quote);
}

bool options_write(const struct options *options, struct text *text)
{
    text_add(text, "");
    for (unsigned id = 0; id < OPTION_COUNT; id++) {
        if (id != OPTION_SUPPRESSIONS && options->given[id] && (option_table[id].scopes & OPTIONS_TEXT))
            write_option(text, &option_table[id], options->given[id]);
    }
    for (unsigned i = 0; i < options->suppression_count; i++)
        write_option(text, &option_table[OPTION_SUPPRESSIONS], options->suppressions[i]);
    return text->length + 1 < text->capacity;
}
