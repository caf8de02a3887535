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

void require_filters_used(const struct options *options)
{
    require_filter_used(options->only, "--only");
    require_filter_used(options->heaps, "--heaps");
}

void show_progress(const struct options *options, size_t row, size_t row_count, const char *name,
                   double started_at)
{
    if (!options->quick)
        fprintf(stderr, "[%zu/%zu] %s, %.1f s\n", row + 1, row_count, name, clock_seconds() - started_at);
}
