/* What a free needs to know of a span, copied for each of its units into one flat table, where it is one load
 * from the block's address. The next allocation waits on the addresses that a free writes to, so each load
 * before them counts.
 *
 * It is only a cache. Large blocks have no digest, nor has a span that lies out of the table's reach or was
 * made while the OS refused memory; the map finds those. */
#pragma once

#include "heap/map.h"
#include "heap/slot_state.h"

struct bin;

/* Written by the span's holder: `bin` and `span` last (release), and both NULL where there is no digest. */
struct digest {
    _Atomic(struct bin *) bin; /* its owner's, for its class */
    slot_state *states;
    uint32_t start; /* the low half of the address */
    uint32_t reciprocal;
    _Atomic(struct span *) span;
};

/* The units whose digests are committed. The two bounds only move apart (release), after `origin` is set. */
struct digest_window {
    AT_END_OF_LINE(3);
    _Atomic size_t first;
    _Atomic size_t end;
    _Atomic uintptr_t origin; /* where the digest of unit 0 would be */
};

extern struct digest_window digest_window;

/* For any address. */
ALWAYS_INLINE bool digest_find(const void *address, struct digest **digest)
{
    size_t unit = unit_of(address);
    if (unlikely(unit < load_acquire(&digest_window.first)) ||
        unlikely(unit >= load_acquire(&digest_window.end)))
        return false;
    *digest = (struct digest *)(load_relaxed(&digest_window.origin) + unit * sizeof **digest);
    return true;
}

/* Also how a span's digests learn of a new owner. */
void digest_add(struct span *span, struct bin *bin);
void digest_remove(const struct span *span);
