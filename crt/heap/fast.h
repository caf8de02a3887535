/* The inline paths. They touch only this thread's bins, one state byte and read-mostly records: no lock, no
 * atomic read-modify-write, and none of the block's own bytes. */
#pragma once

#include "heap/thread_heap.h"

/* NULL if the bin is empty, or it is time to look at the clock. */
ALWAYS_INLINE const struct cached_slot *bin_try_pop(struct thread_heap *heap, size_t size_class)
{
    struct bin *bin = &heap->bins[size_class];
    struct cached_slot *top = bin->top;
    if (unlikely(top == bin->floor) || unlikely(--heap->countdown < 0))
        return NULL;
    bin->top = top - 1;
    return top - 1;
}

ALWAYS_INLINE const struct cached_slot *small_try_pop(size_t size)
{
    return likely(size - 1 < SMALL_MAX) ? bin_try_pop(current_heap(), small_classes[(size - 1) / GRANULE])
                                        : NULL;
}

ALWAYS_INLINE void *make_snug_block(const struct cached_slot *cached, size_t size)
{
    void *block = cached->block;
    state_set_snug(cached->state, size);
    if (!block)
        __builtin_unreachable(); /* spares the caller a test */
    return block;
}

ALWAYS_INLINE void *heap_try_alloc(size_t size)
{
    const struct cached_slot *cached = small_try_pop(size);
    return likely(cached) ? make_snug_block(cached, size) : NULL;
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
    const struct cached_slot *cached = small_try_pop(align_up(size, alignment));
    return likely(cached) ? make_snug_block(cached, size) : NULL;
}

/* For a live slot of a span that this thread owns. */
ALWAYS_INLINE bool bin_try_push(struct span *span, void *block, slot_state *state)
{
    struct bin *bin = span->bin;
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
    struct span *span = map_find_near(block);
    size_t slot;
    if (unlikely(!span || load_relaxed(&span->owner) != current_heap() || !span_slot_at(span, block, &slot)))
        return false;
    slot_state *state = &span->states[slot];
    if (unlikely(!state_is_live(load_relaxed(state))))
        return false;
    if (likely(bin_try_push(span, block, state)))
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
