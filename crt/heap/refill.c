#include "heap/refill.h"

#include "heap/hollow.h"
#include "heap/queue.h"
#include "heap/reclaim.h"
#include "os/os.h"

/* A span is scanned again only once this share of its slots was handed out, which bounds the cost per slot.
 */
enum { RESCAN_SHARE = 8 };

/* Offers the slots in `found` of the window that holds the cursor, and moves the cursor to `end`. */
ALWAYS_INLINE void offer(struct bin *bin, struct span *span, size_t found, size_t end)
{
    size_t first = align_down(span->cursor, WINDOW);
    bin->found = found & SIZE_MAX >> (first + WINDOW - end);
    bin->window = span->start + first * span->slot_size;
    bin->window_states = span->states + first;
    span->cursor = (uint16_t)end;
    span->yield = (uint16_t)(span->yield + count_bits(bin->found));
}

ALWAYS_INLINE void find_freed(struct bin *bin, struct span *span)
{
    size_t first = span->cursor;
    size_t found;
    while (!(found = free_slots_in_window(&span->states[first])) && first + WINDOW < span->used)
        first += WINDOW;
    span->cursor = (uint16_t)first;
    span->found_zero = false;
    offer(bin, span, found, min_size(first + WINDOW, span->used));
}

/* A thread's first span of a class is committed page by page, then by doubling, so that idle threads are
 * cheap. */
static bool commit_for_next_slot(struct span *span)
{
    size_t needed = ((size_t)span->used + 1) * span->slot_size;
    size_t end = align_up(max_size(needed, span->usable + min_size(span->usable, UNIT)), OS_PAGE);
    end = min_size(end, (size_t)span->slot_count * span->slot_size);
    if (!range_commit(&span->range, span->usable, end))
        return false;
    span->usable = end;
    return true;
}

static bool find_unused(struct bin *bin, struct span *span)
{
    size_t first = span->used;
    if ((first + 1) * span->slot_size > span->usable && !commit_for_next_slot(span))
        return false;
    size_t end = min_size(align_down(first, WINDOW) + WINDOW, (uint32_t)span->usable / span->slot_size);
    span->found_zero = first >= span->zero_from;
    span->used = (uint16_t)end;
    offer(bin, span, SIZE_MAX << first % WINDOW, end);
    return true;
}

static struct span *begin_pass(struct span *span)
{
    atomic_exchange(&span->signal, SPAN_SCANNING);
    span->cursor = span->yield = 0;
    span->idle = false;
    span->woken_by = NULL;
    return span;
}

static bool worth_another_pass(const struct span *span)
{
    return load_relaxed(&span->signal) == SPAN_FREED && (size_t)span->yield * RESCAN_SHARE >= span->used;
}

static void end_pass(struct span *span)
{
    uint8_t scanning = SPAN_SCANNING;
    if (!atomic_compare_exchange_strong(&span->signal, &scanning, SPAN_PARKED))
        queue_send(span);
}

static struct span *obtain_span(struct thread_heap *heap, unsigned size_class, bool filled_one)
{
    struct span *adopted = reclaim_adopt(heap, size_class);
    if (adopted)
        return begin_pass(adopted);
    size_t units = span_units(size_class);
    struct range range = reclaim_range(heap, units);
    struct span *span = range.region ? span_create(range, size_class, heap) : NULL;
    if (span && filled_one && units == 1 && range_commit(&span->range, 0, UNIT))
        span->usable = UNIT;
    return span;
}

/* What to scan after `spent`, all of whose slots have been used and passed over. */
static struct span *next_span(struct thread_heap *heap, unsigned size_class, struct span *spent)
{
    struct span *next = queue_take(heap, size_class);
    if (!next && spent && worth_another_pass(spent))
        return begin_pass(spent);
    if (spent)
        end_pass(spent);
    return next ? begin_pass(next) : obtain_span(heap, size_class, spent != NULL);
}

static NOINLINE bool refill_slowly(struct thread_heap *heap, unsigned size_class)
{
    struct bin *bin = &heap->bins[size_class];
    bin->ceiling = bin->floor + bin_capacity(size_class);
    for (struct span *span = bin->current; !bin->found;) {
        if (span && span->holes && !hollow_fill(span))
            return false;
        if (span && span->cursor < span->used) {
            find_freed(bin, span);
        } else if (!span || span->used == span->slot_count) {
            span = bin->current = next_span(heap, size_class, span);
            if (!span)
                return false;
        } else if (span->used && worth_another_pass(span)) {
            begin_pass(span);
        } else if (!find_unused(bin, span)) {
            return false;
        }
    }
    return true;
}

bool refill_bin(struct thread_heap *heap, unsigned size_class)
{
    struct bin *bin = &heap->bins[size_class];
    struct span *span = bin->current;
    if (span && span->cursor < span->used && !span->holes)
        find_freed(bin, span);
    return bin->found || refill_slowly(heap, size_class);
}
