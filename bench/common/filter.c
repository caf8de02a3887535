#include "common/filter.h"

#include "common/basics.h"

#include <string.h>

struct filter {
    struct filter *next;
    const char *name;
    bool was_asked;
};

struct filter *new_filter(const char *comma_separated)
{
    size_t length = strcspn(comma_separated, ",");
    struct filter *filter = allocate_array(1, sizeof *filter);
    filter->name = format_string("%.*s", (int)length, comma_separated);
    filter->next = comma_separated[length] ? new_filter(comma_separated + length + 1) : NULL;
    return filter;
}

bool filter_passes(struct filter *filter, const char *name)
{
    bool passes = !filter;
    for (; filter; filter = filter->next)
        if (strcmp(filter->name, name) == 0)
            passes = filter->was_asked = true;
    return passes;
}

void require_filter_used(const struct filter *filter, const char *option)
{
    for (; filter; filter = filter->next)
        if (!filter->was_asked)
            fail("%s names \"%s\", which this mode does not have", option, filter->name);
}
