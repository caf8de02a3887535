#include "heap/runway.h"

#include "base/atomics.h"
#include "base/attributes.h"

enum { RUNWAYS = 8 };

/* A key is VACANT, BUSY, or the start of its range. Only whoever made it BUSY may use the range. */
enum { VACANT, BUSY };
static _Alignas(CACHE_LINE) _Atomic uintptr_t keys[RUNWAYS];
static struct range ranges[RUNWAYS];

static size_t find(uintptr_t key)
{
    size_t index = 0;
    while (index < RUNWAYS && load_relaxed(&keys[index]) != key)
        index++;
    return index;
}

static bool claim(size_t index, uintptr_t key)
{
    return index < RUNWAYS && atomic_compare_exchange_strong(&keys[index], &key, BUSY);
}

static struct range vacate(size_t index)
{
    struct range range = ranges[index];
    store_release(&keys[index], VACANT);
    return range;
}

bool runway_is_vacant(void)
{
    return find(VACANT) < RUNWAYS;
}

void runway_keep(struct range range)
{
    size_t index = find(VACANT);
    if (!claim(index, VACANT)) {
        range_give(range);
        return;
    }
    ranges[index] = range;
    store_release(&keys[index], (uintptr_t)range.start);
}

void runway_join(struct range *block)
{
    uintptr_t end = (uintptr_t)range_end(block);
    size_t index = find(end);
    if (claim(index, end))
        block->units += vacate(index).units;
}

void runway_release_all(void)
{
    for (size_t index = 0; index < RUNWAYS; index++) {
        uintptr_t key = load_relaxed(&keys[index]);
        if (key > BUSY && claim(index, key))
            range_give(vacate(index));
    }
}
