/* From any address to the span that holds it, by 64 KiB units, through a tree of three levels.
 *
 * An entry is NULL outside our reservations, and `&no_span` for metadata and free units. Entries are written
 * (release) by whoever holds the unit. Branches and leaves are made on first need, and never freed. */
#pragma once

#include "base/atomics.h"
#include "base/attributes.h"
#include "base/bits.h"

/* Together the levels cover the 47 bits of an x64 user address. */
enum {
    UNIT_SHIFT = 16,
    UNIT = 1 << UNIT_SHIFT,
    LEAF_UNITS = 1 << 13,
    BRANCH_LEAVES = 1 << 9,
    BRANCH_UNITS = BRANCH_LEAVES * LEAF_UNITS,
    ROOT_BRANCHES = 1 << 9,
};

struct span;
typedef _Atomic(struct span *) map_entry;
typedef _Atomic(void *) table_link;

extern table_link map_root[ROOT_BRANCHES];
extern struct span no_span;

ALWAYS_INLINE size_t unit_of(const void *address)
{
    return (uintptr_t)address >> UNIT_SHIFT;
}

ALWAYS_INLINE table_link *map_branch(size_t unit)
{
    return unit / BRANCH_UNITS < ROOT_BRANCHES ? load_acquire(&map_root[unit / BRANCH_UNITS]) : NULL;
}

ALWAYS_INLINE map_entry *map_leaf(size_t unit)
{
    table_link *branch = map_branch(unit);
    return branch ? load_acquire(&branch[unit / LEAF_UNITS % BRANCH_LEAVES]) : NULL;
}

ALWAYS_INLINE struct span *map_find(const void *address)
{
    map_entry *leaf = map_leaf(unit_of(address));
    return leaf ? load_acquire(&leaf[unit_of(address) % LEAF_UNITS]) : NULL;
}

/* Marks a new reservation as ours. Fails only if it needs a table that the OS refuses. */
bool map_add(void *start, size_t units);

/* Changes the entries of units that have been added. */
void map_set(void *start, size_t units, struct span *span);

/* The first address from `address` on that lies in a span, or NULL. */
const char *map_next(const char *address);

/* Zeroed memory of ours that is never given back, `committed` bytes of it usable at once. */
void *map_metadata(size_t reserved, size_t committed);
