#include "heap/region.h"

#include <string.h>

#include "heap/commit.h"
#include "os/os.h"

/* A new reservation adds half of what there is, within these bounds. On x86 address space is scarce. */
enum {
    WIDE = sizeof(void *) > sizeof(uint32_t),
    GROWTH_MIN_UNITS = (WIDE ? 128 : 32) * MIB / UNIT,
    GROWTH_MAX_UNITS = (WIDE ? 1024 : 128) * MIB / UNIT,
};

static struct region *_Atomic regions;
static _Atomic size_t reserved_units;

struct region *region_first(void)
{
    return load_acquire(&regions);
}

static void append(struct region *region)
{
    struct region *_Atomic *link = &regions;
    for (struct region *last = NULL; !atomic_compare_exchange_strong(link, &last, region); last = NULL)
        link = &last->next;
}

static struct region *new_record(size_t units)
{
    /* Powers of two, so that few records serve every later size. */
    size_t capacity = (size_t)2 << highest_bit(max_size(units, WORD_BITS) - 1);
    size_t words = capacity / WORD_BITS;
    size_t size = sizeof(struct region) + 3 * words * sizeof(bitmap_word) + capacity;
    struct region *region = map_metadata(size, size);
    if (!region)
        return NULL;
    region->free = (struct bitmap){.words = (bitmap_word *)(region + 1), .word_count = words};
    region->warm = region->free.words + words;
    region->recent = region->warm + words;
    region->pages = (uint8_t *)(region->recent + words);
    store_relaxed(&region->in_use, true);
    append(region);
    return region;
}

static struct region *take_record(size_t units)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next))
        if (region->free.word_count * WORD_BITS >= units && !load_relaxed(&region->in_use) &&
            !atomic_exchange(&region->in_use, true))
            return region;
    return new_record(units);
}

/* Reserves a whole number of requests, so that a series of like ones wastes no address space. */
static char *reserve_for(size_t request, size_t *units)
{
    size_t growth = min_size(max_size(load_relaxed(&reserved_units) / 2, GROWTH_MIN_UNITS), GROWTH_MAX_UNITS);
    for (size_t requests = max_size(growth / request, 1); requests; requests /= 2) {
        *units = requests * request;
        char *start = os_reserve(*units * UNIT);
        if (start)
            return start;
    }
    return NULL;
}

struct region *region_reserve(size_t units)
{
    size_t reserved;
    char *start = reserve_for(units, &reserved);
    if (!start)
        return NULL;
    struct region *region = take_record(reserved);
    if (!region || !map_add(start, reserved)) {
        if (region)
            store_release(&region->in_use, false);
        os_release(start, reserved * UNIT);
        return NULL;
    }
    atomic_fetch_add(&reserved_units, reserved);
    region->start = start;
    store_relaxed(&region->units, reserved);
    bitmap_release(&region->free, units, reserved - units);
    return region;
}

static size_t committed_bytes(const struct region *region, size_t first, size_t count)
{
    size_t pages = 0;
    for (size_t unit = first; unit < first + count; unit++)
        pages += region->pages[unit];
    return pages * OS_PAGE;
}

static void mark_cold(struct region *region, size_t first, size_t count)
{
    memset(region->pages + first, 0, count);
    bits_clear(region->warm, first, count);
}

void region_decommit(struct region *region, size_t first, size_t count)
{
    if (decommit_pages(region->start + first * UNIT, count * UNIT, committed_bytes(region, first, count)))
        mark_cold(region, first, count);
}

void region_release_if_free(struct region *region)
{
    size_t units = load_relaxed(&region->units);
    if (!units || load_relaxed(&region->free.available) < units || !bitmap_claim(&region->free, 0, units))
        return;
    if (units != load_relaxed(&region->units)) { /* the record has passed to a larger reservation meanwhile */
        bitmap_release(&region->free, 0, units);
        return;
    }
    map_set(region->start, units, NULL);
    commit_release(region->start, units * UNIT, committed_bytes(region, 0, units));
    mark_cold(region, 0, units);
    atomic_fetch_sub(&reserved_units, units);
    store_release(&region->in_use, false);
}
