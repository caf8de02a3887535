/* Checks the block that the program hands back, and reports its faults to the observer or through crtdbg. */
#pragma once

#include "debug/observer.h"

/* The live block whose data starts at `data`, after reporting whatever is wrong with it or with the call.
 * NULL if the call cannot go on. */
struct debug_block *inspect_block(const void *data, enum block_action action, const struct call *call);
