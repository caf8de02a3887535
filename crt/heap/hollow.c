#include "heap/hollow.h"

#include "os/os.h"

enum {
    HOLE_MIN = 4 * OS_PAGE, /* a smaller one is not worth two calls to the OS */
    HOLES_MAX = 8192,       /* under Wine each takes two of Linux's 65,530 mappings */
};

static _Atomic size_t hole_count;

void hollow_out(struct span *span)
{
    for (size_t slot = 0; span->holes < UINT8_MAX && load_relaxed(&hole_count) < HOLES_MAX;) {
        size_t from = align_up(span_next_slot(span, slot, true) * span->slot_size, OS_PAGE);
        slot = span_next_slot(span, from / span->slot_size, false);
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
