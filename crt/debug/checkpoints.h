/* What the dumps need to know of checkpoints. */
#pragma once

#include "debug/block.h"
#include "debug/settings.h"

/* The first request number after a checkpoint, if it is one of those remembered. The state alone cannot tell:
 * its newest block may have been freed since, and the address given to a newer one. */
bool checkpoint_next_request(const _CrtMemState *state, uint32_t *request);

/* Whether blocks of this use count in leaks, differences and dumps. */
static inline bool use_is_reported(enum block_use use)
{
    return use == USE_NORMAL || use == USE_CLIENT || (use == USE_CRT && flag_is_set(_CRTDBG_CHECK_CRT_DF));
}
