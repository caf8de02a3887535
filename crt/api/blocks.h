/*
 * The link-time seam beneath the C contract: api/release_blocks.c in crtheap.dll, crt/debug in crtheapd.dll.
 *
 * The contract has checked the arguments and kept foreign pointers away, and it runs the new handler and
 * sets errno afterwards. So each function here makes one attempt, and changes neither errno nor the last
 * error. A `block` argument satisfies blocks_owns but may be anything else: diagnosing it is done here.
 */
#pragma once

#include "api/call.h"

#include <stdint.h>

/* _HEAP_MAXREQ. */
#define BLOCK_MAX_SIZE (SIZE_MAX - 31)
#define BLOCK_NO_SIZE SIZE_MAX

struct block_request {
    size_t size;      /* as asked for, 0 included; at most BLOCK_MAX_SIZE */
    size_t alignment; /* 0 for malloc's own, else a power of two that divides block + offset */
    size_t offset;
    bool zeroed; /* the whole of a new block; in a resize, everything past the old size */
};

/* Whether the address lies in memory of ours, live or not. Safe for any address. */
bool blocks_owns(const void *address);

/* The start of the live block whose bytes include the address, or NULL. Safe for any address. */
void *blocks_find(const void *address);

/* A quick yes for most live blocks. Like a free, it can fault on a stale address while other threads work. */
bool blocks_is_plainly_live(const void *block);

/*
 * Whether blocks_allocate and blocks_resize take this aligned request. If not, and always once the process
 * is redirected, the contract lays the block out as Microsoft does, inside a FAMILY_MALLOC block.
 */
bool blocks_can_align(const struct block_request *request);

void *blocks_allocate(const struct block_request *request, const struct call *call);

/* May move the block. The size is not 0. NULL leaves the old block intact. */
void *blocks_resize(void *block, const struct block_request *request, const struct call *call);

/* Resizes in place or not at all. */
bool blocks_expand(void *block, size_t size, const struct call *call);

void blocks_free(void *block, const struct call *call);

/* The size last asked for; BLOCK_NO_SIZE if the diagnosis of a bad block returns. */
size_t blocks_size(const void *block, const struct call *call);

/* Diagnoses a pointer that is neither ours nor any runtime's. If this returns, the call just fails. */
void blocks_reject(const void *pointer, const struct call *call);

struct block_entry {
    void *start;
    size_t size;
};

/* Steps to the live block, of any thread, that follows `entry`'s start, which may be any address; to the
 * first when that is NULL. False after the last. */
bool blocks_walk(struct block_entry *entry);

/* Whether the whole heap is sound. */
bool blocks_validate(void);

/* Gives idle memory back to the system. */
void blocks_trim(void);
