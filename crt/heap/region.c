#include "heap/region.h"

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

/* Powers of two, so that few records serve every later size. */
static size_t capacity_for(size_t units)
{
    return (size_t)2 << highest_bit(max_size(units, GROWTH_MIN_UNITS) - 1);
}

static struct region *new_record(size_t capacity)
{
    size_t words = capacity / WORD_BITS;
    size_t size = sizeof(struct region) + 3 * words * sizeof(bitmap_word) + capacity * sizeof(page_mask);
    struct region *region = map_metadata(size, size);
    if (!region)
        return NULL;
    region->free = (struct bitmap){.words = (bitmap_word *)(region + 1), .word_count = words};
    region->warm = region->free.words + words;
    region->recent = region->warm + words;
    region->pages = (page_mask *)(region->recent + words);
    store_relaxed(&region->in_use, true);
    append(region);
    return region;
}

static struct region *take_record(size_t units)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next))
        if (region->free.word_count * WORD_BITS == capacity_for(units) && !load_relaxed(&region->in_use) &&
            !atomic_exchange(&region->in_use, true))
            return region;
    return new_record(capacity_for(units));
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

/* Reserving succeeds long after committing would fail, and the record and map leaves made for a vast request
 * would stay for good. So such a request must first show that it can be met. */
static bool could_commit(char *start, size_t units)
{
    return units <= GROWTH_MAX_UNITS || (os_commit(start, units * UNIT) && os_decommit(start, units * UNIT));
}

struct region *region_reserve(size_t units)
{
    size_t reserved;
    char *start = reserve_for(units, &reserved);
    if (!start)
        return NULL;
    struct region *region = could_commit(start, units) ? take_record(reserved) : NULL;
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

static size_t next_unit(size_t offset)
{
    return align_down(offset, UNIT) + UNIT;
}

/* The pages from `from` up to `end` that lie in the same unit as `from`. */
static unsigned pages_between(size_t from, size_t end)
{
    size_t count = (min_size(end, next_unit(from)) - from) / OS_PAGE;
    return ((1U << count) - 1) << (from % UNIT / OS_PAGE);
}

size_t region_find_page(const struct region *region, size_t from, size_t end, bool committed)
{
    unsigned invert = committed ? 0 : UINT16_MAX;
    for (size_t unit = from / UNIT, skipped = from % UNIT / OS_PAGE; unit * UNIT < end; unit++, skipped = 0) {
        unsigned found = (region->pages[unit] ^ invert) >> skipped << skipped;
        if (found)
            return min_size(unit * UNIT + (size_t)lowest_bit(found) * OS_PAGE, end);
    }
    return end;
}

static size_t committed_bytes(const struct region *region, size_t from, size_t end)
{
    size_t pages = 0;
    for (; from < end; from = next_unit(from))
        pages += count_bits(region->pages[from / UNIT] & pages_between(from, end));
    return pages * OS_PAGE;
}

static void mark_decommitted(struct region *region, size_t from, size_t end)
{
    for (; from < end; from = next_unit(from)) {
        page_mask *pages = &region->pages[from / UNIT];
        if (*pages && !(*pages & ~pages_between(from, end)))
            bits_clear(region->warm, from / UNIT, 1);
        *pages &= (page_mask)~pages_between(from, end);
    }
}

bool region_commit(struct region *region, size_t from, size_t end)
{
    if (!commit_pages(region->start + from, end - from, end - from - committed_bytes(region, from, end)))
        return false;
    bits_set(region->warm, from / UNIT, divide_up(end, UNIT) - from / UNIT);
    for (; from < end; from = next_unit(from))
        region->pages[from / UNIT] |= (page_mask)pages_between(from, end);
    return true;
}

bool region_decommit(struct region *region, size_t from, size_t end)
{
    size_t committed = committed_bytes(region, from, end);
    if (!committed || !decommit_pages(region->start + from, end - from, committed))
        return false;
    mark_decommitted(region, from, end);
    return true;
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
    commit_release(region->start, units * UNIT, committed_bytes(region, 0, units * UNIT));
    mark_decommitted(region, 0, units * UNIT);
    atomic_fetch_sub(&reserved_units, units);
    store_release(&region->in_use, false);
}
