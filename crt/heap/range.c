#include "heap/range.h"

#include <string.h>

#include "heap/commit.h"
#include "heap/region.h"
#include "os/os.h"

/* A program that frees this much may never call again, so it does not wait for a purge. */
#define PURGE_AT_ONCE ((sizeof(void *) > sizeof(uint32_t) ? 256 : 64) * MIB)

/* Above this much commit, units are committed whole: under Wine each gap takes one of Linux's 65,530
 * mappings. */
#define WHOLE_UNITS_FROM (1024 * MIB)

static size_t offset_in_region(const struct range *range)
{
    return (size_t)(range->start - range->region->start);
}

static struct range take_existing(size_t units, bool warm_only)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next)) {
        size_t first = bitmap_claim_any(&region->free, warm_only ? region->warm : NULL, units);
        if (first != BITMAP_NONE)
            return (struct range){region, region->start + first * UNIT, units};
    }
    return (struct range){0};
}

struct range range_take_warm(size_t units)
{
    return take_existing(units, true);
}

struct range range_take(size_t units)
{
    struct range range = take_existing(units, false);
    struct region *region = range.region ? NULL : region_reserve(units);
    return region ? (struct range){region, region->start, units} : range;
}

void range_give(struct range range)
{
    size_t first = offset_in_region(&range) / UNIT;
    bool at_once = range.units * UNIT >= PURGE_AT_ONCE;
    if (at_once)
        range_decommit(&range, 0, range.units * UNIT);
    bits_set(range.region->recent, first, range.units);
    bitmap_release(&range.region->free, first, range.units);
    if (at_once)
        region_release_if_free(range.region);
}

char *range_end(const struct range *range)
{
    return range->start + range->units * UNIT;
}

bool range_extend(struct range *range, size_t units)
{
    if (!bitmap_claim(&range->region->free, offset_in_region(range) / UNIT + range->units,
                      units - range->units))
        return false;
    range->units = units;
    return true;
}

struct range range_split(struct range *range, size_t units)
{
    struct range rest = {range->region, range->start + units * UNIT, range->units - units};
    range->units = units;
    return rest;
}

bool range_commit(const struct range *range, size_t from, size_t end)
{
    size_t offset = offset_in_region(range);
    end = offset + align_up(end, OS_PAGE);
    from = region_find_page(range->region, offset + from, end, false);
    if (from == end)
        return true;
    return region_commit(range->region, from, commit_total() < WHOLE_UNITS_FROM ? end : align_up(end, UNIT));
}

bool range_decommit(const struct range *range, size_t from, size_t end)
{
    size_t offset = offset_in_region(range);
    return region_decommit(range->region, offset + from, offset + end);
}

void range_zero(const struct range *range, size_t from, size_t end)
{
    const struct region *region = range->region;
    end += offset_in_region(range);
    for (size_t at = offset_in_region(range) + from; at < end;) {
        size_t dirty = max_size(at, region_find_page(region, at, end, true));
        at = dirty < end ? region_find_page(region, dirty, end, false) : end;
        memset(region->start + dirty, 0, at - dirty);
    }
}

size_t range_dirty_end(const struct range *range)
{
    const page_mask *pages = range->region->pages + offset_in_region(range) / UNIT;
    for (size_t unit = range->units; unit--;)
        if (pages[unit])
            return unit * UNIT + ((size_t)highest_bit(pages[unit]) + 1) * OS_PAGE;
    return 0;
}

bool range_is_taken(const struct region *region, const char *address)
{
    size_t unit = ((uintptr_t)address - (uintptr_t)region->start) / UNIT;
    return unit < load_relaxed(&region->units) && !bit_is_set(region->free.words, unit);
}

/* Decommits the free warm units among those of one word of the region's bitmaps. */
static void purge_word(struct region *region, size_t index, size_t candidates)
{
    size_t idle = candidates & load_relaxed(&region->free.words[index]) & load_relaxed(&region->warm[index]);
    while (idle) {
        size_t bit = lowest_bit(idle);
        size_t count = run_length(idle, bit);
        size_t first = index * WORD_BITS + bit;
        idle &= idle + ((size_t)1 << bit);
        if (bitmap_claim(&region->free, first, count)) {
            region_decommit(region, first * UNIT, (first + count) * UNIT);
            bitmap_release(&region->free, first, count);
        }
    }
}

void range_purge(bool all)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next)) {
        if (!load_relaxed(&region->in_use))
            continue;
        bool idle = true;
        for (size_t index = 0; index < region->free.word_count; index++) {
            size_t recent = atomic_exchange(&region->recent[index], 0);
            purge_word(region, index, all ? SIZE_MAX : ~recent);
            idle &= !recent;
        }
        if (all || idle)
            region_release_if_free(region);
    }
}
