/* A runway is the free units after a block that realloc is growing, held back so that the block need not be
 * copied again. There are only a few, and every collection takes them all away. */
#pragma once

#include "base/bits.h"
#include "heap/range.h"

/* A block under RUNWAY_FROM is cheap to copy, and would waste most of its unit. */
enum { RUNWAY_BYTES = MIB, RUNWAY_FROM = 32 * KIB };

bool runway_is_vacant(void);

/* Holds these units for the block that ends where they start, or else gives them back. */
void runway_keep(struct range range);

/* Adds a block's runway, if it has one, to its range. */
void runway_join(struct range *block);

void runway_release_all(void);
