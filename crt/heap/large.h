/* Blocks above SLOT_MAX, or on their way there: a range of their own, committed by the page, which grows and
 * shrinks in place. */
#pragma once

#include "heap/thread_heap.h"

/* `room` is at least `size`: how far the block should be able to grow without moving. */
void *large_alloc(struct thread_heap *heap, size_t size, size_t room, bool zeroed);
bool large_resize(struct span *span, size_t size, bool zeroed);
void large_free(struct span *span);

/* Turns what a new block has beyond `room`, a unit at least, into its runway. */
void large_make_runway(struct span *span, size_t room);
