#include "heap/range.h"

#include <string.h>

#include "heap/commit.h"
#include "heap/region.h"
#include "os/os.h"

enum {
    /* A program that frees this much may never call again, so it does not wait for a purge. */
    PURGE_AT_ONCE_UNITS = (sizeof(void *) > sizeof(uint32_t) ? 256 : 64) * MIB / UNIT,
    /* Warm units that fit no request may raise commit above the peak of use by this share and constant. */
    SLACK_SHARE = 4,
    SLACK_UNITS = 16 * MIB / UNIT,
};

static _Atomic size_t taken_units;
static _Atomic size_t peak_taken_units;

static size_t first_unit(const struct range *range)
{
    return (size_t)(range->start - range->region->start) / UNIT;
}

static void count_taken(size_t units)
{
    raise_to(&peak_taken_units, atomic_fetch_add(&taken_units, units) + units);
}

static struct range taken(struct region *region, size_t first, size_t units)
{
    count_taken(units);
    return (struct range){.region = region, .start = region->start + first * UNIT, .units = units};
}

static struct range take_existing(size_t units, bool warm_only)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next)) {
        size_t first = bitmap_claim_any(&region->free, warm_only ? region->warm : NULL, units);
        if (first != BITMAP_NONE)
            return taken(region, first, units);
    }
    return (struct range){0};
}

/* Decommits free warm units that are not set in `spared`, until `budget` units are done. Returns what is
 * left. */
static size_t purge_region(struct region *region, const bitmap_word *spared, size_t budget)
{
    for (size_t index = region->free.word_count; budget && index--;) {
        size_t idle = load_relaxed(&region->free.words[index]) & load_relaxed(&region->warm[index]);
        idle &= spared ? ~load_relaxed(&spared[index]) : SIZE_MAX;
        while (idle && budget) {
            size_t bit = lowest_bit(idle);
            size_t count = run_length(idle, bit);
            size_t first = index * WORD_BITS + bit;
            idle &= idle + ((size_t)1 << bit);
            if (bitmap_claim(&region->free, first, count)) {
                region_decommit(region, first, count);
                bitmap_release(&region->free, first, count);
                budget -= min_size(budget, count);
            }
        }
    }
    return budget;
}

/* Pays for `units` of new commit with warm units elsewhere, if there are too many of those. */
static void limit_slack(size_t units)
{
    size_t peak = load_relaxed(&peak_taken_units);
    size_t allowed = peak + peak / SLACK_SHARE + SLACK_UNITS;
    size_t committed = commit_total() / UNIT + units;
    size_t excess = committed > allowed ? min_size(committed - allowed, units) : 0;
    for (struct region *region = region_first(); region && excess; region = load_acquire(&region->next))
        excess = purge_region(region, NULL, excess);
}

struct range range_take_warm(size_t units)
{
    return take_existing(units, true);
}

struct range range_take(size_t units)
{
    struct range range = take_existing(units, false);
    if (range.region)
        return range;
    struct region *region = region_reserve(units);
    return region ? taken(region, 0, units) : range;
}

void range_give(struct range range)
{
    size_t first = first_unit(&range);
    bool at_once = range.units >= PURGE_AT_ONCE_UNITS;
    if (at_once)
        region_decommit(range.region, first, range.units);
    atomic_fetch_sub(&taken_units, range.units);
    bits_set(range.region->recent, first, range.units);
    bitmap_release(&range.region->free, first, range.units);
    if (at_once)
        region_release_if_free(range.region);
}

bool range_extend(struct range *range, size_t units)
{
    if (!bitmap_claim(&range->region->free, first_unit(range) + range->units, units - range->units))
        return false;
    count_taken(units - range->units);
    range->units = units;
    return true;
}

void range_shorten(struct range *range, size_t units)
{
    range_give((struct range){range->region, range->start + units * UNIT, range->units - units});
    range->units = units;
}

/* How many pages of its `unit`th unit a range needs to reach offset `end`. */
static size_t pages_needed(size_t unit, size_t end)
{
    return divide_up(min_size(end - unit * UNIT, UNIT), OS_PAGE);
}

bool range_commit(const struct range *range, size_t usable, size_t end)
{
    uint8_t *pages = range->region->pages + first_unit(range);
    size_t end_unit = divide_up(end, UNIT);
    size_t unit = usable / UNIT;
    while (unit < end_unit && pages[unit] >= pages_needed(unit, end))
        unit++;
    if (unit >= end_unit)
        return true;

    size_t missing = 0;
    for (size_t at = unit; at < end_unit; at++)
        missing += max_size(pages_needed(at, end), pages[at]) - pages[at];
    limit_slack(divide_up(missing * OS_PAGE, UNIT));
    size_t from = unit * UNIT + (size_t)pages[unit] * OS_PAGE;
    if (!commit_pages(range->start + from, align_up(end, OS_PAGE) - from, missing * OS_PAGE))
        return false;
    for (size_t at = unit; at < end_unit; at++)
        pages[at] = (uint8_t)max_size(pages_needed(at, end), pages[at]);
    bits_set(range->region->warm, first_unit(range) + unit, end_unit - unit);
    return true;
}

void range_zero(const struct range *range, size_t from, size_t end)
{
    const uint8_t *pages = range->region->pages + first_unit(range);
    for (; from < end; from = align_down(from, UNIT) + UNIT) {
        size_t dirty_end = min_size(end, align_down(from, UNIT) + (size_t)pages[from / UNIT] * OS_PAGE);
        if (from < dirty_end)
            memset(range->start + from, 0, dirty_end - from);
    }
}

size_t range_dirty_end(const struct range *range)
{
    const uint8_t *pages = range->region->pages + first_unit(range);
    size_t unit = range->units - 1;
    while (unit && !pages[unit])
        unit--;
    return unit * UNIT + (size_t)pages[unit] * OS_PAGE;
}

bool range_is_taken(const struct region *region, const char *address)
{
    size_t unit = ((uintptr_t)address - (uintptr_t)region->start) / UNIT;
    return unit < load_relaxed(&region->units) && !bit_is_set(region->free.words, unit);
}

void range_purge(bool all)
{
    for (struct region *region = region_first(); region; region = load_acquire(&region->next)) {
        purge_region(region, all ? NULL : region->recent, SIZE_MAX);
        size_t recent = 0;
        for (size_t index = 0; index < region->free.word_count; index++)
            recent |= atomic_exchange(&region->recent[index], 0);
        if (all || !recent)
            region_release_if_free(region);
    }
}
