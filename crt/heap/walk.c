/* Looking at the heap while other threads use it. A pin keeps a span's record and states in place. */
#include "heap/heap.h"

#include "heap/commit.h"

static bool live_block(const struct span *span, size_t slot, struct heap_block *block)
{
    unsigned state = load_acquire(&span->states[slot]);
    if (!state_is_live(state))
        return false;
    block->start = span->start + slot * span->slot_size;
    block->size = span_block_size(span, slot, state);
    if (span->size_class != CLASS_LARGE) /* the state and the size word may be from either side of a resize */
        block->size = min_size(block->size, span->slot_size);
    return true;
}

static size_t slot_holding(const struct span *span, const char *address)
{
    return span->size_class == CLASS_LARGE ? 0 : (uint32_t)(address - span->start) / span->slot_size;
}

bool heap_find(const void *address, struct heap_block *block)
{
    struct span *span = span_pin(address);
    if (!span)
        return false;
    size_t slot = slot_holding(span, address);
    bool found = slot < span->slot_count && live_block(span, slot, block) &&
                 (uintptr_t)address - (uintptr_t)block->start < block->size;
    span_unpin(span);
    return found;
}

/* Pins the span that holds `*address`, or else the next, moving `*address` to it. */
static struct span *pin_next(const char **address)
{
    for (;;) {
        struct span *span = span_pin(*address);
        if (span)
            return span;
        uintptr_t next_unit = align_down((uintptr_t)*address, UNIT) + UNIT;
        *address = next_unit ? map_next((const char *)next_unit) : NULL;
        if (!*address)
            return NULL;
    }
}

/* Unpins a span and returns an address past it. Only the map can tell where a large block's range ends. */
static const char *leave(struct span *span, const char *address)
{
    do
        address += UNIT - (uintptr_t)address % UNIT;
    while (map_find(address) == span);
    span_unpin(span);
    return address;
}

bool heap_next(const void *address, struct heap_block *block)
{
    const char *at = address;
    for (struct span *span; (span = pin_next(&at)); at = leave(span, at)) {
        size_t slot = (uintptr_t)span->start > (uintptr_t)address ? 0 : slot_holding(span, address) + 1;
        for (; slot < span->slot_count; slot++) {
            if (live_block(span, slot, block)) {
                span_unpin(span);
                return true;
            }
        }
    }
    return false;
}

struct heap_totals heap_totals(void)
{
    struct heap_totals totals = {.committed_bytes = commit_total()};
    totals.peak_committed_bytes = max_size(commit_peak(), totals.committed_bytes);
    const char *at = NULL;
    for (struct span *span; (span = pin_next(&at)); at = leave(span, at)) {
        struct heap_block block;
        for (size_t slot = 0; slot < span->slot_count; slot++) {
            if (live_block(span, slot, &block)) {
                totals.live_blocks++;
                totals.live_bytes += block.size;
            }
        }
    }
    return totals;
}

static bool state_is_sound(const struct span *span, size_t slot)
{
    unsigned state = load_acquire(&span->states[slot]);
    if (slot >= span->slot_count || !state_is_live(state))
        return state == STATE_FREE || slot < span->slot_count;
    if (state >= STATE_SNUG)
        return snug_slack(state, span->slot_size) < span->slot_size;
    if (!span->sizes || state - STATE_SIZED > span->slot_size >> SIZE_WORD_BITS)
        return false;
    /* A size in two parts can be judged only by its upper one, as a resize may come between the two reads. */
    return span->slot_size >> SIZE_WORD_BITS || span_block_size(span, slot, state) - 1 < span->slot_size;
}

static bool unit_is_sound(const struct span *span, const char *unit)
{
    return map_find(unit) == span && range_is_taken(span->range.region, unit);
}

static bool digest_is_sound(const struct span *span, const char *unit)
{
    struct digest *digest;
    const struct span *digested = digest_find(unit, &digest) ? load_acquire(&digest->span) : NULL;
    if (!digested)
        return true;
    /* The span may be changing owner, so any heap's bin of its class will do. */
    const struct bin *bin = load_acquire(&digest->bin);
    size_t bin_offset = offsetof(struct thread_heap, bins) + span->size_class * sizeof *bin;
    return digested == span && digest->states == span->states && digest->reciprocal == span->reciprocal &&
           digest->start == (uint32_t)(uintptr_t)span->start &&
           (!bin || ((uintptr_t)bin % UNIT == bin_offset && heap_owns(bin)));
}

static bool slots_are_sound(const struct span *span)
{
    size_t slot_size = class_slot_size(span->size_class);
    size_t bytes = span_units(span->size_class) * UNIT;
    bool sound = span->slot_size == slot_size && span->slot_count == bytes / slot_size &&
                 span->reciprocal == span_reciprocal(slot_size) && heap_owns((const void *)span->states) &&
                 heap_owns(load_relaxed(&span->owner)) && load_relaxed(&span->signal) <= SPAN_PARKED;
    for (size_t offset = 0; sound && offset < bytes; offset += UNIT)
        sound = unit_is_sound(span, span->start + offset) && digest_is_sound(span, span->start + offset);
    for (size_t slot = 0; sound && slot * slot_size < bytes; slot++)
        sound = state_is_sound(span, slot);
    return sound;
}

static bool span_is_sound(const struct span *span)
{
    if (span->size_class > CLASS_LARGE || span->start != span->range.start ||
        !unit_is_sound(span, span->start))
        return false;
    if (span->size_class < CLASS_LARGE)
        return slots_are_sound(span);
    unsigned state = load_relaxed(&span->large_state);
    return span->states == &span->large_state && (state == STATE_SIZED || state == STATE_FREE) &&
           load_relaxed(&span->large_size) - 1 < PTRDIFF_MAX;
}

static bool cached_slot_is_sound(const struct cached_slot *cached, unsigned size_class)
{
    const struct span *span = map_find(cached->block);
    size_t slot;
    if (!span || span->size_class != size_class || !span_slot_at(span, cached->block, &slot) ||
        cached->state != &span->states[slot])
        return false;
    return load_relaxed(cached->state) == STATE_CACHED;
}

/* Other threads' bins cannot be read safely, so only the caller's are checked. */
static bool bins_are_sound(const struct thread_heap *heap)
{
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        const struct bin *bin = &heap->bins[size_class];
        if (bin->top < bin->floor || bin->top > bin->ceiling)
            return false;
        for (const struct cached_slot *cached = bin->floor; cached < bin->top; cached++)
            if (!cached_slot_is_sound(cached, size_class))
                return false;
    }
    return true;
}

bool heap_validate(void)
{
    bool sound = bins_are_sound(current_heap());
    const char *at = NULL;
    for (struct span *span; sound && (span = pin_next(&at)); at = leave(span, at))
        sound = span_is_sound(span);
    return sound;
}
