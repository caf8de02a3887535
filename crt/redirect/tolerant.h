/* Tolerant mode, for programs with latent heap bugs: a bad free is logged and ignored, and a freed block is
 * held back, bytes intact, until many later ones have been freed. Nothing here takes a lock. */
#pragma once

#include "api/blocks.h"
#include "api/fault.h"

void tolerant_start(void);

/* These take any address that blocks_owns. */
bool tolerant_is_live(const void *block);
void tolerant_free(void *block, const struct call *call);
void *tolerant_resize(void *block, const struct block_request *request, const struct call *call);

/* Really frees every block held back. False if there was none, as always outside tolerant mode. */
bool tolerant_release_all(void);

/* fault_report, but silent after the first hundred faults. */
void tolerant_log(enum block_action action, enum heap_verdict verdict, const void *address);
