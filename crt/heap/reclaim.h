/* When free memory moves on: to another size class or thread before the heap grows, and to the OS once it has
 * lain idle. There is no background thread; the calls that users make do the work. */
#pragma once

#include "heap/thread_heap.h"

/* Called when the heap's countdown has run out. */
void reclaim_tick(struct thread_heap *heap);

/* Called after a free that woke a span or ended a large block. */
void reclaim_after_free(bool large);

/* Looks at one more of the other heaps: sweeps it, and if it is an orphan, adopts a span of this class. */
struct span *reclaim_from_others(struct thread_heap *heap, unsigned size_class);

/* A range made of memory that is committed already, after a sweep if need be. */
struct range reclaim_warm_range(struct thread_heap *heap, size_t units);
