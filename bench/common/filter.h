/* A choice of names from the command line. A null filter lets every name pass. */
#pragma once

#include <stdbool.h>

struct filter;

struct filter *new_filter(const char *comma_separated);
bool filter_passes(struct filter *filter, const char *name);

/* Fails if the filter holds a name that nothing has asked about: it is probably misspelt. */
void require_filter_used(const struct filter *filter, const char *option);
