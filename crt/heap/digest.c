#include "heap/digest.h"

#include "heap/commit.h"
#include "heap/span.h"
#include "os/os.h"

enum {
    /* In units. The table reaches 8 GiB each way from the first span, and on x86 everywhere. */
    REACH = sizeof(void *) > sizeof(uint32_t) ? 1 << 17 : 1 << 16,
    STEP = 1024,
    TABLE_BYTES = sizeof(struct digest) * 2 * REACH,
};

_Static_assert(STEP * sizeof(struct digest) % OS_PAGE == 0 && TABLE_BYTES % UNIT == 0, "whole pages");

struct digest_window digest_window = {.first = SIZE_MAX};
static _Atomic size_t table_centre = SIZE_MAX;
static table_link table;

/* Moves a bound out to `wanted`, keeping all between it and the centre committed. */
static bool widen(_Atomic size_t *bound, bool upward, size_t centre, size_t wanted)
{
    for (size_t seen = atomic_load(bound); upward ? seen < wanted : seen > wanted;) {
        size_t first = upward ? max_size(seen, centre) : wanted;
        size_t bytes = ((upward ? wanted : min_size(seen, centre)) - first) * sizeof(struct digest);
        void *pages = (void *)(load_relaxed(&digest_window.origin) + first * sizeof(struct digest));
        if (bytes && !commit_pages(pages, bytes, 0))
            return false;
        if (atomic_compare_exchange_strong(bound, &seen, wanted)) {
            commit_count(bytes); /* once, however many threads committed these pages */
            break;
        }
    }
    return true;
}

/* Threads that race here all work out the same values. */
static COLD bool cover(size_t unit)
{
    size_t first = align_down(unit, STEP);
    size_t end = first + STEP;
    size_t centre = SIZE_MAX;
    if (atomic_compare_exchange_strong(&table_centre, &centre, first))
        centre = first;
    if (first + REACH < centre || end > centre + REACH)
        return false;
    void *digests = commit_once(&table, TABLE_BYTES, 0);
    if (!digests || !map_add(digests, TABLE_BYTES / UNIT))
        return false;
    store_relaxed(&digest_window.origin, (uintptr_t)digests - (centre - REACH) * sizeof(struct digest));
    return widen(&digest_window.first, false, centre, min_size(first, centre)) &&
           widen(&digest_window.end, true, centre, max_size(end, centre));
}

void digest_add(struct span *span, struct bin *bin)
{
    for (size_t index = 0; index < span->range.units; index++) {
        const char *unit = span->start + index * UNIT;
        struct digest *digest;
        if (!digest_find(unit, &digest) && !(cover(unit_of(unit)) && digest_find(unit, &digest)))
            return;
        if (!load_relaxed(&digest->span)) {
            digest->states = span->states;
            digest->start = (uint32_t)(uintptr_t)span->start;
            digest->reciprocal = span->reciprocal;
            store_release(&digest->span, span);
        }
        store_release(&digest->bin, bin);
    }
}

void digest_remove(const struct span *span)
{
    for (size_t index = 0; index < span->range.units; index++) {
        struct digest *digest;
        if (digest_find(span->start + index * UNIT, &digest)) {
            store_relaxed(&digest->bin, NULL);
            store_relaxed(&digest->span, NULL);
        }
    }
}
