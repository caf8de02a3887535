/* How a span that has had frees gets back to its owner, or, once it is empty, to the ranges. */
#pragma once

#include "heap/thread_heap.h"

/* Called after `freer`, a heap that the caller has claimed or NULL, made one of the span's slots STATE_FREE.
 */
void queue_note_free(struct span *span, struct thread_heap *freer);

/* Passes a span that the caller holds to its owner's queue. */
void queue_send(struct span *span);

/* The span of this class that has waited longest, now held by the caller; or NULL. */
struct span *queue_take(struct thread_heap *heap, unsigned size_class);

/* The same from a running thread's heap, among the few spans next in line: one that `heir` woke and
 * that has a free slot. */
struct span *queue_take_woken(struct thread_heap *heap, unsigned size_class, const struct thread_heap *heir);

enum sweep_depth {
    SWEEP_QUICK, /* leaves each queue at its first span in use, and starts after that one next time */
    SWEEP_FULL,  /* also hollows out the spans that were waiting at the last full sweep */
    SWEEP_TRIM,  /* hollows out every span */
};

/* Destroys the empty spans in any heap's queues. Returns whether there was one. */
bool queue_sweep(struct thread_heap *heap, enum sweep_depth depth);
