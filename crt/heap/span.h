/* A span is a range cut into slots of one size class, or holding one large block as its only slot. */
#pragma once

#include "heap/digest.h"
#include "heap/ledger.h"
#include "heap/map.h"
#include "heap/range.h"
#include "heap/size_class.h"
#include "heap/slot_state.h"

struct thread_heap;

enum { CLASS_LARGE = CLASS_COUNT };

/* How a free reaches the span's holder. Whoever changes PARKED to FREED becomes the holder, and passes the
 * span to its owner. A pass starts by setting SCANNING and can end in PARKED only if that is still set. Both
 * sides write with sequentially consistent order before they read, so no free is ever missed.
 *
 * The owner frees, and empties its bins, with plain stores, as only it starts passes. Once another thread has
 * adopted the span, a pass can miss such a store. That only delays the slot: a span changes running hands
 * with another slot free, so when it is parked there is a free still to come, and with it a further pass. */
enum span_signal {
    SPAN_FREED,    /* has had a free since its last pass began; further frees need do nothing */
    SPAN_SCANNING, /* a pass is under way */
    SPAN_PARKED,   /* full, and in no list */
};

/* Records live in a ledger that is never trimmed. A thread whose free emptied the span may therefore still
 * touch `signal` after the span has gone; at worst that causes a needless pass over another span. */
struct span {
    /* Read by every free. Fixed for the span's life, down to `size_class`. */
    char *start;
    slot_state *states; /* padded with STATE_FREE to whole cache lines that cover the whole range */
    size_word *sizes;   /* follows the states; NULL where every size is snug */
    struct book *record_book;
    uint32_t reciprocal; /* 2^32 / slot_size, rounded up; zero for a large block */
    uint32_t slot_size;
    uint16_t slot_count;
    uint8_t size_class;
    _Atomic uint8_t signal;
    _Atomic uint32_t pins; /* one for being in use, and one for each walk; the last to leave destroys it */
    _Atomic(struct thread_heap *) owner; /* changes only by adoption; NULL for a large block */
    struct thread_heap *woken_by; /* the holder's: whose free took it out of PARKED, until its next pass */

    /* The holder's: the owner's thread while it scans, whoever has locked the queue that it waits in, or the
     * user of a large block. */
    _Alignas(CACHE_LINE) struct span *next;
    struct range range;
    size_t usable;      /* bytes known to be committed */
    uint16_t used;      /* slots from here on were never handed out */
    uint16_t zero_from; /* nor were those from here on ever written, by an earlier span either */
    uint16_t cursor;    /* where the pass has got to */
    uint16_t yield;     /* slots handed out since the pass began */
    bool found_zero;    /* the slots that the last scan found were never written */
    uint8_t holes;      /* runs of free pages below `usable` that may have been decommitted since */
    bool idle;          /* a collection has found it waiting, and no pass has begun since */

    slot_state large_state;
    union {
        _Atomic size_t large_size;
        struct book *states_book;
    };
};

static inline uint32_t span_reciprocal(size_t slot_size)
{
    return UINT32_MAX / (uint32_t)slot_size + 1;
}

/* For any address: NULL outside our reservations, and `&no_span` for metadata and free units. */
ALWAYS_INLINE struct span *span_find(const void *address)
{
    struct digest *digest;
    struct span *span = digest_find(address, &digest) ? load_acquire(&digest->span) : NULL;
    return likely(span) ? span : map_find(address);
}

/* The slot that starts exactly at this offset into a span. */
ALWAYS_INLINE bool slot_at(size_t offset, uint32_t reciprocal, size_t slot_size, size_t *slot)
{
    *slot = (size_t)((uint64_t)(uint32_t)offset * reciprocal >> 32);
    return *slot * slot_size == offset;
}

/* For an address that lies in the span. */
ALWAYS_INLINE bool span_slot_at(const struct span *span, const void *address, size_t *slot)
{
    return slot_at((uintptr_t)address - (uintptr_t)span->start, span->reciprocal, span->slot_size, slot);
}

/* The size of the block in a slot whose state is live. */
ALWAYS_INLINE size_t span_block_size(const struct span *span, size_t slot, unsigned state)
{
    if (likely(state >= STATE_SNUG))
        return span->slot_size - snug_slack(state, span->slot_size);
    if (span->size_class == CLASS_LARGE)
        return load_relaxed(&span->large_size);
    return (size_t)(state - STATE_SIZED) << SIZE_WORD_BITS | load_relaxed(&span->sizes[slot]);
}

/* Makes a slot live with a size that fits it. */
ALWAYS_INLINE void span_set_block_size(const struct span *span, size_t slot, size_t size)
{
    if (span->slot_size - size <= SNUG_SLACK_MAX)
        state_set_snug(&span->states[slot], size);
    else
        state_set_sized(&span->states[slot], &span->sizes[slot], size);
}

/* Above SMALL_MAX a span's states fill exactly one cache line, so a state's address gives its size word's. */
ALWAYS_INLINE size_word *medium_size_word(slot_state *state)
{
    size_t slot = (uintptr_t)state % CACHE_LINE;
    return (size_word *)(void *)(state - slot + CACHE_LINE) + slot;
}

/* How many units a span of this class takes. */
size_t span_units(unsigned size_class);

/* These take over the range, and give it back if they fail. */
struct span *span_create(struct range range, unsigned size_class, struct thread_heap *owner);
struct span *span_create_large(struct range range, size_t size);

/* These two are for the holder of a span of slots. */
void span_set_owner(struct span *span, struct thread_heap *owner);

/* The first slot from `slot` on that is, or is not, free; `used` if there is none. */
size_t span_next_slot(const struct span *span, size_t slot, bool is_free);

/* The span that holds any address, kept from being destroyed until it is unpinned; or NULL. */
struct span *span_pin(const void *address);

/* Also how a span's holder ends its life. */
void span_unpin(struct span *span);

/* Decommits the state storage that spans have given back. */
void span_trim_states(void);
