/* The inline paths. They touch only this thread's bins, one state byte and read-mostly records: no lock, no
 * atomic read-modify-write, and none of the block's own bytes. */
#pragma once

#include "heap/thread_heap.h"

ALWAYS_INLINE struct cached_slot bin_take_found(struct bin *bin)
{
    size_t slot = lowest_bit(bin->found);
    bin->found &= bin->found - 1;
    return (struct cached_slot){bin->window + slot * bin->slot_size, bin->window_states + slot};
}

/* The most recent free, or else the lowest slot that the last scan found. */
ALWAYS_INLINE bool bin_try_take(struct bin *bin, struct cached_slot *slot)
{
    struct cached_slot *top = bin->top;
    if (likely(top != bin->floor)) {
        bin->top = top - 1;
        slot->block = top[-1].block;
        slot->state = top[-1].state;
    } else if (likely(bin->found)) {
        *slot = bin_take_found(bin);
    } else {
        return false;
    }
    if (!slot->block)
        __builtin_unreachable(); /* spares the caller a test */
    return true;
}

/* Counts an allocation. A thread with no heap always has to, and shares the counter, so it never writes it.
 */
ALWAYS_INLINE bool must_look_at_clock(struct thread_heap *heap)
{
    int32_t left = heap->countdown - 1;
    if (unlikely(left < 0))
        return true;
    heap->countdown = left;
    return false;
}

/* A block of `size` bytes in the class of `room`, which is under 128 more. */
ALWAYS_INLINE void *try_alloc_small(size_t size, size_t room)
{
    if (unlikely(room - 1 >= SMALL_MAX))
        return NULL;
    struct thread_heap *heap = current_heap();
    struct cached_slot slot;
    if (must_look_at_clock(heap) || !bin_try_take(&heap->bins[small_classes[(room - 1) / GRANULE]], &slot))
        return NULL;
    state_set_snug(slot.state, size);
    return slot.block;
}

ALWAYS_INLINE void *heap_try_alloc(size_t size)
{
    return try_alloc_small(size, size);
}

ALWAYS_INLINE void *heap_try_alloc_zeroed(size_t size)
{
    typedef char granule __attribute__((vector_size(GRANULE), may_alias));
    char *block = heap_try_alloc(size);
    for (size_t at = 0; block && at < size; at += GRANULE)
        *(volatile granule *)(void *)(block + at) = (granule){0}; /* volatile, or it becomes a call */
    return block;
}

ALWAYS_INLINE void *heap_try_alloc_aligned(size_t size, size_t alignment)
{
    if (unlikely(size - 1 >= SMALL_MAX || alignment - 1 > SNUG_SLACK_MAX || (alignment & (alignment - 1))))
        return NULL;
    return try_alloc_small(size, align_up(size, alignment));
}

/* For a live slot of a span that this thread owns. */
ALWAYS_INLINE bool bin_try_push(struct bin *bin, void *block, slot_state *state)
{
    struct cached_slot *top = bin->top;
    if (unlikely(top == bin->ceiling))
        return false;
    bin->top = top + 1;
    top->block = block;
    top->state = state;
    store_relaxed(state, STATE_CACHED);
    return true;
}

ALWAYS_INLINE bool heap_try_free(void *block)
{
    size_t unit = map_unit(block);
    if (unlikely(unit >= LEAF_UNITS))
        return false;
    struct span *span = load_acquire(&map_home[unit]);
    struct thread_heap *heap = current_heap_if_quick();
    size_t slot;
    if (unlikely(!span || load_relaxed(&span->owner) != heap || !span_slot_at(span, block, &slot)))
        return false;
    slot_state *state = &span->states[slot];
    if (unlikely(!state_is_live(load_relaxed(state))))
        return false;
    if (likely(bin_try_push(&heap->bins[map_home_classes[unit]], block, state)))
        return true;
    /* Only this thread starts passes over the span, and the next is sure to see the slot. */
    if (unlikely(load_relaxed(&span->signal) != SPAN_FREED))
        return false;
    store_release(state, STATE_FREE);
    return true;
}

ALWAYS_INLINE size_t heap_try_size(const void *block)
{
    const struct span *span = map_find_near(block);
    size_t slot;
    if (unlikely(!span || !span_slot_at(span, block, &slot)))
        return 0;
    unsigned state = load_relaxed(&span->states[slot]);
    return likely(state_is_live(state)) ? span_block_size(span, slot, state) : 0;
}

/* Whether a slot is so much larger than `size` that the block should move to a smaller one. */
ALWAYS_INLINE bool slot_is_wasted(size_t slot_size, size_t size)
{
    return size + GRANULE <= slot_size / 2;
}

ALWAYS_INLINE void *heap_try_realloc(void *block, size_t size)
{
    const struct span *span = map_find_near(block);
    size_t slot;
    if (unlikely(!span) || size - 1 >= span->slot_size || slot_is_wasted(span->slot_size, size) ||
        unlikely(!span_slot_at(span, block, &slot) || !state_is_live(load_relaxed(&span->states[slot]))))
        return NULL;
    span_set_block_size(span, slot, size);
    return block;
}
