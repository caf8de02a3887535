/* Checks the block that the program hands back, and reports its faults to the observer or through crtdbg. */
#pragma once

#include "base/attributes.h"
#include "debug/layout.h"

/* The live block whose data starts at `data`, after reporting whatever is wrong with it or with the call.
 * NULL if the call cannot go on. */
struct debug_block *inspect_any_block(const void *data, enum block_action action, const struct call *call);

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

/* The same, with no call for a plain block that shows no fault. */
ALWAYS_INLINE struct debug_block *inspect_block(const void *data, enum block_action action,
                                                const struct call *call)
{
    struct debug_block *block = plain_block_at(data);
    return likely(block && has_right_family(block, call) && has_right_size(block, call) &&
                  has_right_type(block, call))
               ? block
               : inspect_any_block(data, action, call);
}
