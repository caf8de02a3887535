/* Keeps freed blocks out of use for a while, so that a late write or a second free meets the old block.
 * Blocks leave in the order they came, and are examined as they do. Lock-free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "debug/block.h"

/* `limit` counts the blocks with their records. Each thread may hold up to 64 KiB more. */
bool quarantine_start(size_t limit);

/* Takes a block in state BLOCK_WITHHELD. */
void quarantine_add(struct debug_block *block);

/* Hands on the blocks that this thread holds. It may go on freeing, more slowly. */
void quarantine_thread_exit(void);
