/* One reservation and the state of its units. Private to range.c and region.c. */
#pragma once

#include "heap/bitmap.h"
#include "heap/map.h"

typedef uint16_t page_mask;

/* Records are never freed, so anyone may search one at any time. When its reservation is released, a record
 * has no available units, and waits for another. `start` and `pages` may be used only while holding a unit.
 */
struct region {
    struct region *_Atomic next; /* oldest first, so that a search keeps the heap compact */
    _Atomic bool in_use;
    _Atomic size_t units;
    char *start;
    struct bitmap free;
    bitmap_word *warm;   /* has committed pages; changed by the unit's holder */
    bitmap_word *recent; /* given back since the last purge */
    page_mask *pages;    /* which of each unit's pages are committed */
};

struct region *region_first(void);

/* A new region, of which the caller holds the first `units` units. */
struct region *region_reserve(size_t units);

/* Gives the reservation back if every unit is free. */
void region_release_if_free(struct region *region);

/* These take offsets into the region, on page boundaries, within units that the caller holds. */
bool region_commit(struct region *region, size_t from, size_t end);
bool region_decommit(struct region *region, size_t from, size_t end);

/* The first offset from `from` on whose page is, or is not, committed; `end` if there is none before it. */
size_t region_find_page(const struct region *region, size_t from, size_t end, bool committed);
