#include "heap/refill.h"

#include "heap/hollow.h"
#include "heap/queue.h"
#include "heap/reclaim.h"
#include "os/os.h"

/* A span is scanned again only once this share of its slots was handed out, which bounds the cost per slot.
 */
enum { RESCAN_SHARE = 8 };

/* Slots are written downwards from `end`, so that the lowest address is the first to leave the bin. */
static size_t take_freed(struct span *span, struct cached_slot *end, size_t wanted)
{
    char *start = span->start;
    slot_state *states = span->states;
    size_t slot_size = span->slot_size;
    size_t used = span->used;
    size_t group = align_down(span->cursor, STATE_GROUP);
    unsigned unvisited = UINT_MAX << (span->cursor % STATE_GROUP);
    struct cached_slot *cached = end;
    for (; group < used; group += STATE_GROUP, unvisited = UINT_MAX) {
        for (unsigned found = states_free_in_group(&states[group]) & unvisited; found; found &= found - 1) {
            size_t slot = group + lowest_bit(found);
            if (slot >= used || cached == end - wanted) {
                span->cursor = (uint16_t)min_size(slot, used);
                return (size_t)(end - cached);
            }
            store_relaxed(&states[slot], STATE_CACHED);
            *--cached = (struct cached_slot){start + slot * slot_size, &states[slot]};
        }
    }
    span->cursor = (uint16_t)used;
    return (size_t)(end - cached);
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

static size_t take_unused(struct span *span, struct cached_slot *end, size_t wanted)
{
    size_t slot_size = span->slot_size;
    size_t first = span->used;
    if ((first + 1) * slot_size > span->usable && !commit_for_next_slot(span))
        return 0;
    size_t last = min_size(first + wanted, (uint32_t)span->usable / span->slot_size);
    uint8_t state = first >= span->zero_from ? STATE_CACHED_ZERO : STATE_CACHED;
    char *block = span->start + first * slot_size;
    for (slot_state *at = span->states + first, *stop = span->states + last; at < stop;
         at++, block += slot_size) {
        store_relaxed(at, state);
        *--end = (struct cached_slot){block, at};
    }
    span->used = span->cursor = (uint16_t)last;
    return last - first;
}

static struct span *begin_pass(struct span *span)
{
    atomic_exchange(&span->signal, SPAN_SCANNING);
    span->cursor = span->yield = 0;
    span->idle = false;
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
    struct span *span = range.region ? span_create(range, size_class, heap, &heap->bins[size_class]) : NULL;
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

bool refill_bin(struct thread_heap *heap, unsigned size_class)
{
    struct bin *bin = &heap->bins[size_class];
    size_t capacity = bin_capacity(size_class);
    size_t wanted = capacity / 2; /* leaves as much room for frees */
    struct cached_slot *end = bin->floor + wanted;
    size_t count = 0;
    for (struct span *span = bin->current; !count;) {
        if (span && span->holes && !hollow_fill(span))
            return false;
        if (span && span->cursor < span->used) {
            count = take_freed(span, end, wanted);
        } else if (!span || span->used == span->slot_count) {
            span = bin->current = next_span(heap, size_class, span);
            if (!span)
                return false;
        } else if (span->used && worth_another_pass(span)) {
            begin_pass(span);
        } else {
            count = take_unused(span, end, wanted);
            if (!count)
                return false;
        }
    }
    bin->current->yield = (uint16_t)(bin->current->yield + count);
    for (size_t index = 0; count < wanted && index < count; index++)
        bin->floor[index] = (end - count)[index];
    bin->top = bin->floor + count;
    bin->ceiling = bin->floor + capacity;
    return true;
}
