/* The live debug blocks, found without a lock. No other thread may be running. */
#pragma once

#include "debug/block.h"

static inline struct debug_block *live_block_in(struct heap_block memory)
{
    struct debug_block *block = block_in(memory);
    return block != NULL && block->state == BLOCK_LIVE ? block : NULL;
}

/* Steps `at`, which starts as zeros, to the next live block. NULL after the last. */
static inline struct debug_block *live_block_after(struct heap_block *at)
{
    struct debug_block *block = NULL;
    while (block == NULL && heap_next(at->start, at))
        block = live_block_in(*at);
    return block;
}

/* Whether the block is the runtime's own business, or one that the program asked the heap to ignore. */
static inline bool block_is_exempt(const struct debug_block *block)
{
    return block->ignored || block_use(block->header.type) == USE_CRT;
}
