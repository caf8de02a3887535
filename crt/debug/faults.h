/* Checks the block that the program hands back, and reports its faults to the observer or through crtdbg. */
#pragma once

#include "base/attributes.h"
#include "debug/layout.h"

/* The live block whose data starts at `data`, after reporting whatever is wrong with it or with the call.
 * NULL if the call cannot go on. */
struct debug_block *inspect_block(const void *data, enum block_action action, const struct call *call);

ALWAYS_INLINE bool has_right_family(const struct debug_block *block, const struct call *call)
{
    return block->family == call->family || block->family == FAMILY_ANY || call->family == FAMILY_ANY;
}

/* Plain free is _free_dbg with _NORMAL_BLOCK; the operators take any type. */
ALWAYS_INLINE bool has_right_type(const struct debug_block *block, const struct call *call)
{
    int type = block->header.type;
    if (type == call->block_type || call->block_type == CALL_UNKNOWN_BLOCK || block_use(type) == USE_IGNORE)
        return true;
    if (!call->typed && call->family != FAMILY_MALLOC)
        return true;
    return block_use(type) == USE_CRT && call->block_type == USE_NORMAL;
}

ALWAYS_INLINE bool has_right_size(const struct debug_block *block, const struct call *call)
{
    return !call->sized || call->stated_size == block->header.size || block->family == FAMILY_ANY;
}

ALWAYS_INLINE bool is_whole_guard(const unsigned char *guard)
{
    uint32_t word;
    __builtin_memcpy(&word, guard, sizeof word);
    return word == GUARD_WORD;
}

/* A quick form for the usual block, whose record starts an engine block that holds just that, the data and
 * the rear guard. NULL, with nothing reported, for any other and for any fault. */
ALWAYS_INLINE struct debug_block *inspect_plain_block(const void *data, const struct call *call)
{
    struct debug_block *block = (struct debug_block *)data - 1;
    size_t memory_size = observer_places_blocks() ? 0 : heap_try_size(block);
    if (unlikely(memory_size <= sizeof *block))
        return NULL;
    size_t size = block->header.size;
    bool sound = memory_size == sizeof *block + block_tail(size) && block->lead == 0 &&
                 block->seal == seal_of(block, size) && block->state == BLOCK_LIVE &&
                 is_whole_guard(block->header.front_guard) &&
                 is_whole_guard((const unsigned char *)data + size);
    return likely(sound && has_right_family(block, call) && has_right_size(block, call) &&
                  has_right_type(block, call))
               ? block
               : NULL;
}
