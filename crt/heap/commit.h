/* Commits and decommits pages, and keeps the count. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* `changed` is how many of the `size` bytes are not in the wanted state already. */
bool commit_pages(void *start, size_t size, size_t changed);
bool decommit_pages(void *start, size_t size, size_t changed);

/* For pages that were committed with a `changed` of zero. */
void commit_count(size_t changed);

/* A reservation for metadata that is never given back, with its first `committed` bytes committed. */
void *commit_lasting(size_t reserved, size_t committed);

/* The same, made only if `link` is NULL, and left there for every thread. */
void *commit_once(_Atomic(void *) *link, size_t reserved, size_t committed);

/* Gives back a reservation of which `committed` bytes are committed. */
void commit_release(void *reservation, size_t reserved, size_t committed);

size_t commit_total(void);
size_t commit_peak(void);
