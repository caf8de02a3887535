/* Fills an empty bin, in address order, from the spans of its class. */
#pragma once

#include "heap/thread_heap.h"

/* Returns false if the OS refused. */
bool refill_bin(struct thread_heap *heap, unsigned size_class);
