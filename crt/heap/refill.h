/* Finds an empty bin its next window of free slots, going through the spans of its class in address order. */
#pragma once

#include "heap/thread_heap.h"

/* Returns false if the OS refused. */
bool refill_bin(struct thread_heap *heap, unsigned size_class);
