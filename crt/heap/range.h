/* Runs of 64 KiB units, cut without a lock from reservations that are made as the heap grows.
 *
 * A unit keeps its committed pages when it is given back, and is then called warm, until a purge takes them.
 * Whoever holds a range has the only right to commit its pages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct region;

struct range {
    struct region *region; /* NULL if the request failed */
    char *start;
    size_t units;
};

/* A range of warm units only, which costs no call to the OS and few page faults. */
struct range range_take_warm(size_t units);
struct range range_take(size_t units);
void range_give(struct range range);

char *range_end(const struct range *range);

/* Takes the units that follow the range, to leave it with `units`. */
bool range_extend(struct range *range, size_t units);

/* Leaves the range with `units`, and returns the rest. */
struct range range_split(struct range *range, size_t units);

/* Makes the bytes from offset `from` up to `end` usable. */
bool range_commit(const struct range *range, size_t from, size_t end);

/* For whole pages. Returns whether any was committed, and now is not. */
bool range_decommit(const struct range *range, size_t from, size_t end);

/* Zeroes those bytes from `from` up to `end` that are committed; the rest will be zero once they are. */
void range_zero(const struct range *range, size_t from, size_t end);

/* The offset past the range's last committed page. */
size_t range_dirty_end(const struct range *range);

/* Whether the unit at `address` is marked as taken from `region`. */
bool range_is_taken(const struct region *region, const char *address);

/* Decommits free units and releases free reservations: all of them, or those unused since the last call. */
void range_purge(bool all);
