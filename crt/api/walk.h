/* The walk of _heapwalk, which other threads may overtake by freeing the entry that it stands at. */
#pragma once

#include "api/blocks.h"

enum walk_step { WALK_FOUND, WALK_END, WALK_BAD_ENTRY };

/* As blocks_walk, for an entry that the program supplies: it must be live, or be where this thread stands. */
enum walk_step walk_next(struct block_entry *entry);

/* Whether this thread's last step found a block at this address. It may have been freed since. */
bool walk_stands_at(const void *address);
