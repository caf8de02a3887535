/* One byte for each slot, kept outside it: whether the slot is live, and its exact size if so.
 *
 *   STATE_FREE          anyone who scans the span may take it
 *   STATE_CACHED        not live, but promised to one thread's bin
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
    STATE_SIZED,
    STATE_SNUG = 0x80,
    SNUG_SLACK_MAX = STATE_SNUG - 1,
    SIZE_WORD_BITS = 16,
    WINDOW = WORD_BITS, /* how many states one step of a scan reads */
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

/* A bit for each free slot of the aligned window that starts at `states`. */
ALWAYS_INLINE size_t free_slots_in_window(const slot_state *states)
{
    size_t mask = 0;
#ifdef __SSE2__
    /* On x86 an aligned vector load is atomic for each byte, and has acquire order. */
#pragma GCC unroll 4
    for (size_t at = 0; at < WINDOW; at += sizeof(__m128i)) {
        __m128i group = *(const volatile __m128i *)(const volatile void *)(states + at);
        mask |= (size_t)(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(group, _mm_setzero_si128())) << at;
    }
    atomic_signal_fence(memory_order_acquire);
#else
    for (size_t at = 0; at < WINDOW; at++)
        mask |= (size_t)(load_acquire(&states[at]) == STATE_FREE) << at;
#endif
    return mask;
}
