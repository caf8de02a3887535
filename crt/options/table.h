/* The one description of each option, which both the parser and the help read. */
#pragma once

#include "options/options.h"

struct option_row {
    const char *name;
    char letter;            /* of the short flag, or 0 */
    const char *value;      /* what help calls the value; NULL for a switch */
    const char *bare_value; /* when set, the value may be left out, and then is this */
    const char *expected;   /* the good values, for an error */
    unsigned scopes;        /* of enum option_scope */
    bool starts_checks;
    const char *help; /* NULL hides the option */

    /* With no `store`, the option is a switch or a path, kept in the member of struct options at `offset`. */
    bool (*store)(struct options *options, const char *value);
    size_t offset;
};

extern const struct option_row option_table[OPTION_COUNT];

/* False for a bad value, after which the option's member is unspecified. */
bool option_store(struct options *options, const struct option_row *row, const char *value);
