#include "heap/map.h"

#include "heap/commit.h"
#include "os/os.h"

/* User addresses have 47 bits on x64, so the distance from the home leaf has 48. */
#define ADDRESS_MAX ((uintptr_t)(UINTPTR_MAX & ((UINT64_C(1) << 47) - 1)))
#define NO_HOME_YET (UINTPTR_MAX / 2 + 1)
#define HALF_LEAF_BYTES ((uintptr_t)LEAF_UNITS / 2 * UNIT)

enum { TABLE_BYTES = LEAF_UNITS * sizeof(void *) };

/* Points to a table of LEAF_UNITS pointers, made on first need and never freed. */
typedef _Atomic(void *) table_link;

_Atomic uintptr_t map_home_start = NO_HOME_YET;
map_entry map_home[LEAF_UNITS];
uint8_t map_home_classes[LEAF_UNITS];
static table_link far_leaves;

static void *follow(table_link *link, bool create)
{
    void *table = load_acquire(link);
    if (table || !create)
        return table;
    void *fresh = commit_lasting(TABLE_BYTES, TABLE_BYTES);
    if (!fresh || atomic_compare_exchange_strong(link, &table, fresh))
        return fresh;
    commit_release(fresh, TABLE_BYTES, TABLE_BYTES);
    return table;
}

static map_entry *entry_of(const void *address, bool create)
{
    size_t unit = map_unit(address);
    if (unit < LEAF_UNITS)
        return &map_home[unit];
    table_link *leaves = (uintptr_t)address <= ADDRESS_MAX ? follow(&far_leaves, create) : NULL;
    map_entry *leaf = leaves ? follow(&leaves[unit / LEAF_UNITS % LEAF_UNITS], create) : NULL;
    return leaf ? &leaf[unit % LEAF_UNITS] : NULL;
}

static size_t units_left_in_leaf(const void *address)
{
    return LEAF_UNITS - map_unit(address) % LEAF_UNITS;
}

struct span *map_find_far(const void *address)
{
    /* The second test keeps a look-up that races with the first reservation from using the wrong origin. */
    bool possible = (uintptr_t)address <= ADDRESS_MAX && load_relaxed(&map_home_start) != NO_HOME_YET;
    map_entry *entry = possible ? entry_of(address, false) : NULL;
    return entry ? load_acquire(entry) : NULL;
}

void map_set(void *start, size_t units, struct span *span)
{
    for (char *at = start; units;) {
        map_entry *entries = entry_of(at, false);
        size_t count = min_size(units, units_left_in_leaf(at));
        for (size_t index = 0; index < count; index++)
            store_release(&entries[index], span);
        at += count * UNIT;
        units -= count;
    }
}

bool map_add(void *start, size_t units)
{
    uintptr_t unset = NO_HOME_YET;
    uintptr_t centred = max_size((uintptr_t)start, HALF_LEAF_BYTES) - HALF_LEAF_BYTES;
    atomic_compare_exchange_strong(&map_home_start, &unset, centred);
    for (size_t unit = 0; unit < units; unit += units_left_in_leaf((char *)start + unit * UNIT))
        if (!entry_of((char *)start + unit * UNIT, true))
            return false;
    map_set(start, units, &no_span);
    return true;
}

const char *map_next(const char *address)
{
    const size_t last_unit = ADDRESS_MAX >> UNIT_SHIFT;
    if (load_relaxed(&map_home_start) == NO_HOME_YET)
        return NULL;
    for (size_t unit = (uintptr_t)address >> UNIT_SHIFT; unit <= last_unit;) {
        const void *start = (const void *)(unit << UNIT_SHIFT);
        const map_entry *entries = entry_of(start, false);
        size_t count = units_left_in_leaf(start);
        for (size_t index = 0; entries && index < count; index++) {
            struct span *span = load_relaxed(&entries[index]);
            if (span && span != &no_span)
                return (const char *)max_size((uintptr_t)address, (unit + index) << UNIT_SHIFT);
        }
        unit += count;
    }
    return NULL;
}

void *map_metadata(size_t reserved, size_t committed)
{
    reserved = align_up(reserved, UNIT);
    committed = align_up(committed, OS_PAGE);
    void *start = commit_lasting(reserved, committed);
    if (start && !map_add(start, reserved / UNIT)) {
        commit_release(start, reserved, committed);
        return NULL;
    }
    return start;
}
