#include "heap/hollow.h"

#include "os/os.h"

enum {
    HOLE_MIN = 4 * OS_PAGE, /* a smaller one is not worth two calls to the OS */
    HOLES_MAX = 8192,       /* under Wine each takes two of Linux's 65,530 mappings */
};

static _Atomic size_t hole_count;

/* The first slot from `slot` on that is, or is not, free; `used` if there is none. */
static size_t find_slot(const struct span *span, size_t slot, bool is_free)
{
    size_t invert = is_free ? 0 : SIZE_MAX;
    for (; slot < span->used; slot = align_down(slot, WINDOW) + WINDOW) {
        size_t found =
            (free_slots_in_window(&span->states[align_down(slot, WINDOW)]) ^ invert) >> slot % WINDOW;
        if (found)
            return min_size(slot + lowest_bit(found), span->used);
    }
    return span->used;
}

void hollow_out(struct span *span)
{
    for (size_t slot = 0; span->holes < UINT8_MAX && load_relaxed(&hole_count) < HOLES_MAX;) {
        size_t from = align_up(find_slot(span, slot, true) * span->slot_size, OS_PAGE);
        slot = find_slot(span, from / span->slot_size, false);
        size_t end =
            slot < span->used ? align_down(slot * span->slot_size, OS_PAGE) : span->range.units * UNIT;
        if (end >= from + HOLE_MIN && range_decommit(&span->range, from, end)) {
            span->holes++;
            atomic_fetch_add(&hole_count, 1);
        }
        if (slot++ >= span->used)
            return;
    }
}

bool hollow_fill(struct span *span)
{
    if (!range_commit(&span->range, 0, span->usable))
        return false;
    hollow_forget(span);
    return true;
}

void hollow_forget(struct span *span)
{
    if (span->holes)
        atomic_fetch_sub(&hole_count, span->holes);
    span->holes = 0;
}
