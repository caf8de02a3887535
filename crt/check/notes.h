/* What the checker keeps in the two words that each debug block has for it. */
#pragma once

#include "check/findings.h"
#include "check/stacks.h"
#include "debug/block.h"

enum {
    NOTE_ALLOCATION_STACK,
    NOTE_FREE_STACK,             /* once the block is freed */
    NOTE_MARK = NOTE_FREE_STACK, /* while it is live: what the leak scan made of it */
};

/* A block that no scan has seen is UNMARKED. The other marks are kinds of finding. */
enum mark {
    UNMARKED,
    MARK_DIRECT = FINDING_DIRECT_LEAK,
    MARK_INDIRECT = FINDING_INDIRECT_LEAK,
    MARK_REACHABLE = FINDING_REACHABLE,
};

/* The program can overwrite a note, so a stack id is checked before it is followed. */
static inline uint32_t noted_stack(const struct debug_block *block, size_t note)
{
    return stacks_contain(block->observed[note]) ? block->observed[note] : FINDINGS_NONE;
}
