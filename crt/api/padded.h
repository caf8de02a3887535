/*
 * Microsoft's layout of an aligned block, inside a larger plain one. Private to crt/api.
 *
 *     base ... [base pointer] [gap] block[size] ... base + size + padding
 *
 * The pointer is in the slot below `block` rounded down to a pointer's size. The layout does not record where
 * the block ends, so in blocks made here the rest of the base is zero. Each function makes one attempt.
 */
#pragma once

#include "api/owner.h"

struct padded_block {
    char *block;
    struct owned_block base;
};

/* What Microsoft's runtime asks malloc for; above BLOCK_MAX_SIZE if that overflows. */
size_t padded_total(const struct block_request *request);

/* Whether `block` has this layout inside a live block, ours or a runtime's. Safe for any address. */
bool padded_find(void *block, struct padded_block *found);

/* The same, quickly, but it finds only blocks of the release heap with little padding. */
bool padded_find_near(void *block, struct padded_block *found);

/* Shortcuts for the release heap, under the rules of api/fast.h. The alignment and offset are valid. */
void *padded_try_allocate(size_t size, size_t alignment, size_t offset);
bool padded_try_free(void *block);

void *padded_allocate(const struct block_request *request, const struct call *call);
void *padded_resize(const struct padded_block *old, const struct block_request *request,
                    const struct call *call);
void padded_free(const struct padded_block *block, const struct call *call);

/* The layout does not record the size, so this is exact only with the arguments that made the block. */
size_t padded_size(const struct padded_block *block, size_t alignment, size_t offset,
                   const struct call *call);
