/* One byte for each slot, kept outside it: whether the slot is live, and its exact size if so.
 *
 *   STATE_FREE          anyone who scans the span may take it
 *   STATE_CACHED        not live, but promised to one thread's bin
 *   STATE_CACHED_ZERO   the same, and never written since it was committed
 *   STATE_SIZED + n     live; the size is n * 65536 + the slot's size word
 *   STATE_SNUG | n      live; the size is under 128 short of the slot's, and its low seven bits are n
 *
 * A live slot's state is written by whoever resizes or frees the block; any other, by the span's holder or
 * the bin's thread. STATE_FREE is stored with release order and scanned for with acquire order, which hands
 * the slot's bytes on. */
#pragma once

#include "base/atomics.h"
#include "base/attributes.h"
#include "base/bits.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef _Atomic uint8_t slot_state;
typedef _Atomic uint16_t size_word;

enum {
    STATE_FREE,
    STATE_CACHED,
    STATE_CACHED_ZERO,
    STATE_SIZED,
    STATE_SNUG = 0x80,
    SNUG_SLACK_MAX = STATE_SNUG - 1,
    SIZE_WORD_BITS = 16,
    STATE_GROUP = 16, /* how many states one step of a scan reads */
};

ALWAYS_INLINE bool state_is_live(unsigned state)
{
    return state >= STATE_SIZED;
}

ALWAYS_INLINE void state_set_snug(slot_state *state, size_t size)
{
    store_relaxed(state, (uint8_t)(size | STATE_SNUG));
}

ALWAYS_INLINE size_t snug_slack(unsigned state, size_t slot_size)
{
    return (slot_size - state) & SNUG_SLACK_MAX;
}

ALWAYS_INLINE void state_set_sized(slot_state *state, size_word *word, size_t size)
{
    store_relaxed(word, (uint16_t)size);
    store_release(state, (uint8_t)(STATE_SIZED + (size >> SIZE_WORD_BITS)));
}

/* A bit for each free slot of an aligned group. */
ALWAYS_INLINE unsigned states_free_in_group(const slot_state *group)
{
#ifdef __SSE2__
    /* On x86 an aligned vector load is atomic for each byte, and has acquire order. */
    __m128i states = *(const volatile __m128i *)(const volatile void *)group;
    atomic_signal_fence(memory_order_acquire);
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(states, _mm_setzero_si128()));
#else
    unsigned mask = 0;
    for (unsigned index = 0; index < STATE_GROUP; index++)
        mask |= (unsigned)(load_acquire(&group[index]) == STATE_FREE) << index;
    return mask;
#endif
}
