/* From any address to the span that holds it, by 64 KiB units.
 *
 * An entry is NULL outside our reservations, and `&no_span` for metadata and free units. Entries are written
 * (release) by whoever holds the unit. A leaf covers 4 GiB; the home leaf is static and lies around the first
 * reservation, so most programs, and all on x86, need no other. */
#pragma once

#include "base/atomics.h"
#include "base/attributes.h"
#include "base/bits.h"

enum { UNIT_SHIFT = 16, UNIT = 1 << UNIT_SHIFT, LEAF_UNITS = 1 << 16 };

struct span;
typedef _Atomic(struct span *) map_entry;

extern _Atomic uintptr_t map_home_start; /* set once; until then no address lies in the home leaf */
extern map_entry map_home[LEAF_UNITS];

/* A copy of each home span's size class, written before its entry. A free gets its bin's address from here
 * one load sooner than from the span, and the next allocation waits on that address. */
extern uint8_t map_home_classes[LEAF_UNITS];
extern struct span no_span;

/* Negative distances wrap around, and so fall outside the home leaf. */
ALWAYS_INLINE size_t map_unit(const void *address)
{
    uintptr_t home_start = sizeof address > sizeof(uint32_t) ? load_relaxed(&map_home_start) : 0;
    return ((uintptr_t)address - home_start) >> UNIT_SHIFT;
}

/* Answers NULL outside the home leaf as well. */
ALWAYS_INLINE struct span *map_find_near(const void *address)
{
    size_t unit = map_unit(address);
    return likely(unit < LEAF_UNITS) ? load_acquire(&map_home[unit]) : NULL;
}

struct span *map_find_far(const void *address);

ALWAYS_INLINE struct span *map_find(const void *address)
{
    return likely(map_unit(address) < LEAF_UNITS) ? map_find_near(address) : map_find_far(address);
}

/* Marks a new reservation as ours. Fails only if it needs a leaf that the OS refuses. */
bool map_add(void *start, size_t units);

/* Changes the entries of units that have been added. */
void map_set(void *start, size_t units, struct span *span);

/* The first address from `address` on that lies in a span, or NULL. */
const char *map_next(const char *address);

/* Zeroed memory of ours that is never given back, `committed` bytes of it usable at once. */
void *map_metadata(size_t reserved, size_t committed);
