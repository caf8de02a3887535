/*
 * Microsoft's heap contract: argument checks, foreign blocks, the new-handler loop and errno. The exported
 * functions are these behind a fast path; the _dbg functions are these with a fuller call record.
 */
#pragma once

#include "api/call.h"

void *api_malloc(size_t size, const struct call *call);
/* malloc, with `use_handler` in place of the new mode. */
void *api_nh_malloc(size_t size, bool use_handler, const struct call *call);
void *api_calloc(size_t count, size_t size, const struct call *call);
void *api_realloc(void *block, size_t size, const struct call *call);
void *api_recalloc(void *block, size_t count, size_t size, const struct call *call);
void *api_expand(void *block, size_t size, const struct call *call);
size_t api_msize(void *block, const struct call *call);
void api_free(void *block, const struct call *call);

/* The forms without an offset pass 0. */
void *api_aligned_malloc(size_t size, size_t alignment, size_t offset, const struct call *call);
void *api_aligned_realloc(void *block, size_t size, size_t alignment, size_t offset, const struct call *call);
void *api_aligned_recalloc(void *block, size_t count, size_t size, size_t alignment, size_t offset,
                           const struct call *call);
size_t api_aligned_msize(void *block, size_t alignment, size_t offset, const struct call *call);
void api_aligned_free(void *block, const struct call *call);

/* One attempt at a block for operator new. `alignment` counts only if the call's family is aligned. */
void *api_try_new(size_t size, size_t alignment, const struct call *call);

/* Operator new up to the point where it would throw, which gives NULL here. */
void *api_new(size_t size, size_t alignment, const struct call *call);

/*
 * Call before redirecting the first runtime. From then on every aligned block has the runtime's layout, so
 * that the runtime's own _aligned_free can release it.
 */
void api_share_aligned_blocks(void);
