#include "heap/map.h"

#include "heap/commit.h"
#include "os/os.h"

table_link map_root[ROOT_BRANCHES];

static bool add_leaf(size_t unit)
{
    size_t branch_bytes = align_up(BRANCH_LEAVES * sizeof(table_link), OS_PAGE);
    table_link *branch = commit_once(&map_root[unit / BRANCH_UNITS], UNIT, branch_bytes);
    return branch &&
           commit_once(&branch[unit / LEAF_UNITS % BRANCH_LEAVES], UNIT, LEAF_UNITS * sizeof(map_entry));
}

static size_t next_leaf(size_t unit)
{
    return align_down(unit, LEAF_UNITS) + LEAF_UNITS;
}

void map_set(void *start, size_t units, struct span *span)
{
    for (size_t unit = unit_of(start), end = unit + units; unit < end;) {
        map_entry *leaf = map_leaf(unit);
        for (size_t leaf_end = min_size(end, next_leaf(unit)); unit < leaf_end; unit++)
            store_release(&leaf[unit % LEAF_UNITS], span);
    }
}

bool map_add(void *start, size_t units)
{
    for (size_t unit = unit_of(start); unit < unit_of(start) + units; unit = next_leaf(unit))
        if (!add_leaf(unit))
            return false;
    map_set(start, units, &no_span);
    return true;
}

const char *map_next(const char *address)
{
    const size_t end = min_size((size_t)ROOT_BRANCHES * BRANCH_UNITS, (UINTPTR_MAX >> UNIT_SHIFT) + 1);
    for (size_t unit = unit_of(address); unit < end;) {
        const map_entry *leaf = map_leaf(unit);
        if (!leaf) {
            unit = map_branch(unit) ? next_leaf(unit) : align_down(unit, BRANCH_UNITS) + BRANCH_UNITS;
            continue;
        }
        for (size_t leaf_end = next_leaf(unit); unit < leaf_end; unit++) {
            struct span *span = load_relaxed(&leaf[unit % LEAF_UNITS]);
            if (span && span != &no_span)
                return (const char *)max_size((uintptr_t)address, unit << UNIT_SHIFT);
        }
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
