#include "heap/large.h"

#include "heap/reclaim.h"
#include "heap/runway.h"

/* A growing block commits this share ahead, so that small steps seldom call the OS. */
enum { COMMIT_AHEAD_SHARE = 8 };

/* No object may be larger than a difference of pointers can measure. */
static bool possible(size_t size)
{
    return size <= PTRDIFF_MAX;
}

void *large_alloc(struct thread_heap *heap, size_t size, size_t room, bool zeroed)
{
    struct range range = possible(room) ? reclaim_range(heap, divide_up(room, UNIT)) : (struct range){0};
    if (!range.region)
        return NULL;
    if (zeroed)
        range_zero(&range, 0, size);
    /* At least a unit, to leave no gap: see WHOLE_UNITS_FROM. */
    if (!range_commit(&range, 0, max_size(size, UNIT))) {
        range_give(range);
        return NULL;
    }
    return span_create_large(range, size) ? range.start : NULL;
}

/* Takes the units from `units` on out of the span. */
static struct range cut_off(struct span *span, size_t units)
{
    struct range rest = range_split(&span->range, units);
    map_set(rest.start, rest.units, &no_span);
    span->usable = min_size(span->usable, units * UNIT);
    return rest;
}

void large_make_runway(struct span *span, size_t room)
{
    runway_keep(cut_off(span, divide_up(room, UNIT)));
}

static void release_runway(const struct span *span)
{
    struct range joined = span->range;
    runway_join(&joined);
    if (joined.units > span->range.units)
        range_give(range_split(&joined, span->range.units));
}

void large_free(struct span *span)
{
    release_runway(span);
    span_unpin(span);
}

static void shorten(struct span *span, size_t units)
{
    if (units >= span->range.units)
        return;
    release_runway(span);
    range_give(cut_off(span, units));
}

static bool extend(struct span *span, size_t units)
{
    struct range range = span->range;
    runway_join(&range);
    bool extended = units <= range.units || range_extend(&range, units);
    size_t kept = extended ? units : span->range.units;
    if (range.units > kept)
        runway_keep(range_split(&range, kept));
    map_set(range_end(&span->range), kept - span->range.units, span);
    span->range.units = kept;
    return extended;
}

static bool commit_up_to(struct span *span, size_t end)
{
    if (!range_commit(&span->range, span->usable, end))
        return false;
    span->usable = end;
    return true;
}

static bool grow(struct span *span, size_t old_size, size_t size, bool zeroed)
{
    size_t old_units = span->range.units;
    size_t ahead = max_size(size, old_size + old_size / COMMIT_AHEAD_SHARE);
    if (size > old_units * UNIT && !extend(span, divide_up(ahead, UNIT)) &&
        !extend(span, divide_up(size, UNIT)))
        return false;
    if (zeroed)
        range_zero(&span->range, old_size, size);
    if (size <= span->usable || commit_up_to(span, min_size(ahead, span->range.units * UNIT)) ||
        commit_up_to(span, size))
        return true;
    shorten(span, old_units);
    return false;
}

bool large_resize(struct span *span, size_t size, bool zeroed)
{
    size_t old_size = load_relaxed(&span->large_size);
    if (size > old_size && !(possible(size) && grow(span, old_size, size, zeroed)))
        return false;
    store_relaxed(&span->large_size, size);
    if (size < old_size)
        shorten(span, divide_up(size, UNIT));
    return true;
}
