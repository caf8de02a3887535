/* When free memory moves on: to another size class or thread before the heap grows, and to the OS once it has
 * lain idle. There is no background thread; the calls that users make do the work. */
#pragma once

#include "heap/thread_heap.h"

/* Called when the heap's countdown has run out. */
void reclaim_tick(struct thread_heap *heap);

/* Called after a free that woke a span or ended a large block. */
void reclaim_after_free(bool large);

/* A span of this class, now held and owned by `heap`, from another heap: one whose blocks this
 * thread has been freeing, or one of the next few that is an orphan. */
struct span *reclaim_adopt(struct thread_heap *heap, unsigned size_class);

/* A range for a new span or large block: of committed memory, if there is some or a sweep can find it. */
struct range reclaim_range(struct thread_heap *heap, size_t units);
