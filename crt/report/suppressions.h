/* Leaks that the user has chosen to accept, in LeakSanitizer's format: a `leak:PATTERN` on each line. */
#pragma once

#include "report/report.h"

struct suppression {
    const char *pattern;
    const char *folded; /* the pattern as it is compared with paths */
    bool is_place;      /* it has the form of FILE:LINE or MODULE+0xOFFSET */
    struct tally matches;
};

/* Adds a file's suppressions to `suppressions`. Returns NULL, or a message that names the first bad line. */
const char *suppressions_parse(struct arena *arena, struct list *suppressions, const char *file_name,
                               const char *text, size_t size);

/* `*` stands for any text, a leading `^` for the start and a trailing `$` for the end. Otherwise the pattern
 * may match anywhere. */
bool pattern_matches(const char *pattern, const char *text);

/* Removes each leak that has a matching function, source file, module or place in its stack. */
void report_suppress(struct report *report, const struct list *suppressions);

/* A pattern for the function that made a leak, or failing that for the place, or NULL if it has no stack. */
const char *suppression_for(struct arena *arena, const struct finding *leak);
