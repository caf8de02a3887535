#include "heap/span.h"

#include <string.h>

#include "heap/thread_heap.h"

enum { SLOTS_MIN = 4, WASTE_SHARE = 16 };

_Static_assert(sizeof(struct span) == 2 * CACHE_LINE, "a record is one line of its ledger");

static struct ledger records = {.line_size = sizeof(struct span)};
static struct ledger state_lines = {.line_size = CACHE_LINE};

/* Has no live slot and cannot be pinned, so every path turns it down without a test of its own. */
struct span no_span = {.states = &no_span.large_state, .size_class = CLASS_LARGE};

size_t span_units(unsigned size_class)
{
    size_t slot_size = class_slot_size(size_class);
    size_t units = divide_up(SLOTS_MIN * slot_size, UNIT);
    while (units * UNIT % slot_size > units * UNIT / WASTE_SHARE)
        units++;
    return units;
}

static size_t state_bytes(size_t units, size_t slot_size)
{
    return align_up(divide_up(units * UNIT, slot_size), CACHE_LINE);
}

static size_t size_word_bytes(size_t units, size_t slot_size)
{
    return slot_size > STATE_SNUG ? units * UNIT / slot_size * sizeof(size_word) : 0;
}

static size_t ledger_bytes(size_t units, size_t slot_size)
{
    return state_bytes(units, slot_size) + size_word_bytes(units, slot_size);
}

/* Field by field: late signals and failing pins may touch the record meanwhile. */
static struct span *take_record(struct range range, unsigned size_class)
{
    struct ledger_piece record = ledger_take(&records, sizeof(struct span));
    struct span *span = record.memory;
    if (!span) {
        range_give(range);
        return NULL;
    }
    span->record_book = record.book;
    span->range = range;
    span->start = range.start;
    span->size_class = (uint8_t)size_class;
    return span;
}

static void give_record(struct span *span)
{
    range_give(span->range);
    ledger_give((struct ledger_piece){span, span->record_book}, sizeof *span);
}

void span_set_owner(struct span *span, struct thread_heap *owner)
{
    store_relaxed(&span->owner, owner);
    digest_add(span, &owner->bins[span->size_class]);
}

static struct span *publish(struct span *span)
{
    map_set(span->start, span->range.units, span);
    store_release(&span->pins, 1);
    return span;
}

struct span *span_create(struct range range, unsigned size_class, struct thread_heap *owner)
{
    struct span *span = take_record(range, size_class);
    if (!span)
        return NULL;
    size_t slot_size = class_slot_size(size_class);
    struct ledger_piece lines = ledger_take(&state_lines, ledger_bytes(range.units, slot_size));
    if (!lines.memory) {
        give_record(span);
        return NULL;
    }
    size_t states = state_bytes(range.units, slot_size);
    span->states = memset(lines.memory, STATE_FREE, states);
    span->states_book = lines.book;
    span->sizes = size_word_bytes(range.units, slot_size) ? (void *)(span->states + states) : NULL;
    span->slot_size = (uint32_t)slot_size;
    span->reciprocal = span_reciprocal(slot_size);
    span->slot_count = (uint16_t)(range.units * UNIT / slot_size);
    span->zero_from = (uint16_t)divide_up(range_dirty_end(&range), slot_size);
    span->usable = span->used = span->cursor = span->yield = 0;
    span->holes = 0;
    span->idle = false;
    span->woken_by = NULL;
    store_relaxed(&span->signal, SPAN_SCANNING);
    span_set_owner(span, owner);
    return publish(span);
}

struct span *span_create_large(struct range range, size_t size)
{
    struct span *span = take_record(range, CLASS_LARGE);
    if (!span)
        return NULL;
    span->states = &span->large_state;
    span->sizes = NULL;
    span->slot_size = span->reciprocal = 0;
    span->slot_count = 1;
    span->usable = size;
    store_relaxed(&span->large_size, size);
    store_relaxed(&span->large_state, STATE_SIZED);
    store_relaxed(&span->owner, NULL);
    return publish(span);
}

size_t span_next_slot(const struct span *span, size_t slot, bool is_free)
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

void span_unpin(struct span *span)
{
    if (atomic_fetch_sub(&span->pins, 1) != 1)
        return;
    map_set(span->start, span->range.units, &no_span);
    if (span->size_class != CLASS_LARGE) {
        digest_remove(span);
        ledger_give((struct ledger_piece){(void *)span->states, span->states_book},
                    ledger_bytes(span->range.units, span->slot_size));
    }
    give_record(span);
}

struct span *span_pin(const void *address)
{
    struct span *span = map_find(address);
    uint32_t pins = span ? load_relaxed(&span->pins) : 0;
    while (pins && !atomic_compare_exchange_weak(&span->pins, &pins, pins + 1))
        continue;
    if (!pins)
        return NULL;
    if (map_find(address) == span)
        return span;
    span_unpin(span); /* the record had passed to another span */
    return NULL;
}

void span_trim_states(void)
{
    ledger_trim(&state_lines);
}
