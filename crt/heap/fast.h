/* The inline paths. They touch only this thread's bins, one state byte and read-mostly records: no lock, no
 * atomic read-modify-write, and none of the block's own bytes. */
#pragma once

#include "heap/thread_heap.h"

ALWAYS_INLINE bool bin_is_empty(const struct bin *bin)
{
    return unlikely(bin->top == bin->floor) && unlikely(!bin->found);
}

/* The most recent free, or else the lowest slot that the last scan found. */
ALWAYS_INLINE struct cached_slot bin_take(struct bin *bin)
{
    struct cached_slot taken;
    struct cached_slot *top = bin->top;
    if (likely(top != bin->floor)) {
        bin->top = top - 1;
        taken = (struct cached_slot){top[-1].block, top[-1].state};
    } else {
        size_t slot = lowest_bit(bin->found);
        bin->found &= bin->found - 1;
        taken = (struct cached_slot){bin->window + slot * bin->slot_size, bin->window_states + slot};
    }
    if (!taken.block)
        __builtin_unreachable(); /* spares the caller a test */
    return taken;
}

/* Counts an allocation. Not for the heap that threads without one share, whose bins are empty. */
ALWAYS_INLINE bool must_look_at_clock(struct thread_heap *heap)
{
    return unlikely(--heap->countdown < 0);
}

ALWAYS_INLINE bool try_take(size_t size_class, struct cached_slot *slot)
{
    struct thread_heap *heap = current_heap();
    struct bin *bin = &heap->bins[size_class];
    if (bin_is_empty(bin) || must_look_at_clock(heap))
        return false;
    *slot = bin_take(bin);
    return true;
}

/* A block of `size` bytes in the class of `room`. If that is small, it is under 128 more. */
ALWAYS_INLINE void *try_alloc(size_t size, size_t room)
{
    struct cached_slot slot;
    if (likely(room - 1 < SMALL_MAX)) {
        if (!try_take(small_class_of(room), &slot))
            return NULL;
        state_set_snug(slot.state, size);
    } else {
        if (unlikely(room - 1 >= SLOT_MAX) || !try_take(medium_class_of(room), &slot))
            return NULL;
        state_set_sized(slot.state, medium_size_word(slot.state), size);
    }
    return slot.block;
}

ALWAYS_INLINE void *heap_try_alloc(size_t size)
{
    return try_alloc(size, size);
}

ALWAYS_INLINE void *heap_try_alloc_zeroed(size_t size)
{
    typedef char granule __attribute__((vector_size(GRANULE), may_alias));
    char *block = size <= SMALL_MAX ? heap_try_alloc(size) : NULL;
    for (size_t at = 0; block && at < size; at += GRANULE)
        *(volatile granule *)(void *)(block + at) = (granule){0}; /* volatile, or it becomes a call */
    return block;
}

ALWAYS_INLINE void *heap_try_alloc_aligned(size_t size, size_t alignment)
{
    if (unlikely(size - 1 >= SLOT_MAX || alignment - 1 >= UNIT || (alignment & (alignment - 1))))
        return NULL;
    size_t room = align_up(size, alignment);
    return likely(room - size <= SNUG_SLACK_MAX || room > SMALL_MAX) ? try_alloc(size, room) : NULL;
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
    struct digest *digest;
    if (!digest_find(block, &digest))
        return false;
    struct bin *bin = load_acquire(&digest->bin);
    size_t slot;
    if (unlikely(!bin_is_of(bin, current_heap_if_quick())) ||
        unlikely(
            !slot_at((uint32_t)(uintptr_t)block - digest->start, digest->reciprocal, bin->slot_size, &slot)))
        return false;
    slot_state *state = &digest->states[slot];
    if (unlikely(!state_is_live(load_relaxed(state))))
        return false;
    if (likely(bin_try_push(bin, block, state)))
        return true;
    /* The span already has a pass coming: see span_signal. */
    if (unlikely(load_relaxed(&load_relaxed(&digest->span)->signal) != SPAN_FREED))
        return false;
    store_release(state, STATE_FREE);
    return true;
}

ALWAYS_INLINE size_t heap_try_size(const void *block)
{
    const struct span *span = span_find(block);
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
    const struct span *span = span_find(block);
    size_t slot;
    if (unlikely(!span) || size - 1 >= span->slot_size || slot_is_wasted(span->slot_size, size) ||
        unlikely(!span_slot_at(span, block, &slot) || !state_is_live(load_relaxed(&span->states[slot]))))
        return NULL;
    span_set_block_size(span, slot, size);
    return block;
}
