/* What operator new shares with the aligned functions. Private to crt/api. */
#pragma once

#include "api/blocks.h"

/* One attempt, with a valid alignment and offset. */
void *aligned_allocate_once(const struct block_request *request, const struct call *call);
