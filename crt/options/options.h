/* Every option, whether it comes as a flag of the command or in CRTHEAP_OPTIONS. Nothing here allocates or
 * needs a C runtime. Text is UTF-8, and the options point into the words they were parsed from. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/text.h"

#define OPTIONS_VARIABLE "CRTHEAP_OPTIONS"

enum { OPTIONS_EXIT_CODE = 2 }; /* of a process that was given a bad option */
enum { OPTIONS_ERROR_CAPACITY = 512 };
enum { OPTIONS_MAX_SUPPRESSIONS = 32, OPTIONS_MAX_STACK_DEPTH = 64 };

enum option_id {
    OPTION_CHILDREN,
    OPTION_STATS,
    OPTION_TOLERANT,
    OPTION_STATIC_CRT,
    OPTION_NO_SYSTEM_GUARD,
    OPTION_CHECK,
    OPTION_LEAKS,
    OPTION_GUARD_PAGES,
    OPTION_FAIL_ALLOC,
    OPTION_QUARANTINE,
    OPTION_STACK_DEPTH,
    OPTION_ERROR_EXITCODE,
    OPTION_SARIF,
    OPTION_JUNIT,
    OPTION_SUPPRESSIONS,
    OPTION_PRINT_SUPPRESSIONS,
    OPTION_FINDINGS,
    OPTION_OUTPUT,
    OPTION_HELP,
    OPTION_COUNT
};

/* Where an option may be given. */
enum option_scope {
    OPTIONS_RUN = 1 << 0,
    OPTIONS_CHECK = 1 << 1,
    OPTIONS_PATCH = 1 << 2,
    OPTIONS_INSPECT = 1 << 3,
    OPTIONS_TEXT = 1 << 4, /* in the variable, or carried by a program */
};

enum leaks_mode { LEAKS_UNREACHABLE, LEAKS_ALL, LEAKS_NONE };
enum guard_pages_mode { GUARD_PAGES_OFF, GUARD_PAGES_AFTER, GUARD_PAGES_EXACT, GUARD_PAGES_BEFORE };

struct options {
    bool children, stats, tolerant, static_crt, no_system_guard;

    bool check; /* any option of the checker was given */
    enum leaks_mode leaks;
    enum guard_pages_mode guard_pages;
    size_t fail_alloc;    /* counts from 1; 0 is never */
    bool fail_alloc_from; /* every later allocation fails too */
    size_t quarantine;
    unsigned stack_depth;
    unsigned error_exitcode;
    bool print_suppressions;
    const char *suppressions[OPTIONS_MAX_SUPPRESSIONS];
    unsigned suppression_count;
    const char *sarif, *junit, *findings, *output; /* or NULL */

    bool help;

    /* Each option's last value as it was written, or NULL when the option was not given. */
    const char *given[OPTION_COUNT];
};

/* Sets the defaults. */
void options_init(struct options *options);

/* The functions that return false have added one line, with no line end, to `error`. */

/* `value` is NULL for none. */
bool options_set(struct options *options, enum option_id id, const char *value, struct text *error);

/* Takes one option: `word`, and `next` (NULL at the end) if that is its value. Returns how many words it
 * took, or 0 after an error. */
unsigned options_take(struct options *options, enum option_scope scope, const char *word, const char *next,
                      struct text *error);

/* Parses text in the variable's syntax, cutting it into words in place. White space separates the words,
 * double quotes group them, and two quotes inside quotes are one. The leading dashes may be left out. */
bool options_parse(struct options *options, char *text, struct text *error);

/* Adds the options that were given, such that options_parse reads back the same. False when they do not fit.
 */
bool options_write(const struct options *options, struct text *text);
