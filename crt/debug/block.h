/* The record in front of every debug block, and what can be learnt from one without a lock.
 *
 * One engine block, the "memory", holds:
 *
 *     | lead | struct debug_block | slack | data | rear guard | unused |
 *
 * Lead and slack are empty unless the data needs a special address. The memory always starts with the length
 * of its lead, so a record is found by look-up from any address, and never by trusting a pointer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "api/call.h"
#include "base/bits.h"
#include "heap/heap.h"
#include "os/os.h"

enum { GUARD_LENGTH = 4, SEAL_BITS = 12, SEAL_MASK = (1 << SEAL_BITS) - 1, FAMILY_MASK = 7 };
enum { FILL_NEW = 0xCD, FILL_GUARD = 0xFD, FILL_FREED = 0xDD, FILL_ALIGNED = 0xED };

/* The low 16 bits of a block's type; client and CRT blocks may carry a subtype above them. */
enum block_use { USE_FREE, USE_NORMAL, USE_CRT, USE_IGNORE, USE_CLIENT, USE_COUNT };

enum block_state {
    BLOCK_LIVE = 1,
    BLOCK_KEPT,     /* freed, and still listed for _CRTDBG_DELAY_FREE_MEM_DF */
    BLOCK_WITHHELD, /* freed, and in the observer's hands */
    BLOCK_LEAVING,  /* freed, and on its way back to the engine */
};

/* Microsoft's _CrtMemBlockHeader. The links belong to whoever holds the lock of the block's list. */
struct block_header {
    struct block_header *older;
    struct block_header *newer;
    const char *file;
    int line;
    int type;
    size_t size;
    long request;
    unsigned char front_guard[GUARD_LENGTH];
};

/* Written by the allocating thread before anyone else can see it, then by the thread that resizes or frees.
 */
struct debug_block {
    uint32_t lead;             /* bytes between the start of the memory and this record */
    uint16_t seal : SEAL_BITS; /* seal_of(): tells a sound record from an overwritten one */
    uint16_t family : 3;       /* enum block_family */
    uint16_t ignored : 1;      /* an _IGNORE_BLOCK from birth, whose bytes are never counted */
    uint8_t state : 3;         /* enum block_state */
    uint8_t slack : 3;         /* bytes between the header and data that is not aligned to a pointer */
    uint8_t placed : 1;        /* the observer supplied the memory */
    uint8_t apart : 1;         /* and put a page that must not be touched in front of the data */
    _Atomic uint8_t shard;     /* the list it is in; changes only under the lock of that list */
    uint32_t observed[2];      /* the observer's own; zero at first */
    struct block_header header;
};

_Static_assert(sizeof(struct block_header) == (sizeof(void *) == 8 ? 48 : 32), "Microsoft's layout");
_Static_assert(sizeof(struct debug_block) % HEAP_ALIGNMENT == 0, "data must keep the engine's alignment");

static inline unsigned char *block_data(const struct debug_block *block)
{
    return (unsigned char *)(block + 1) + block->slack + (block->apart ? OS_PAGE : 0);
}

static inline void *block_memory(const struct debug_block *block)
{
    return (unsigned char *)block - block->lead;
}

static inline enum block_use block_use(int type)
{
    return (enum block_use)(uint16_t)type;
}

static inline struct debug_block *block_of_header(const struct block_header *header)
{
    return header ? (struct debug_block *)((const char *)header - offsetof(struct debug_block, header))
                  : NULL;
}

static inline unsigned char block_front_fill(const struct debug_block *block)
{
    return family_is_aligned(block->family) ? FILL_ALIGNED : FILL_GUARD;
}

static inline unsigned seal_of(const void *record, size_t size)
{
    return hash_to_bits((uint32_t)(uintptr_t)record ^ (uint32_t)size, SEAL_BITS);
}

static inline bool block_is_sealed(const struct debug_block *block)
{
    return block->seal == seal_of(block, block->header.size) && block->state >= BLOCK_LIVE &&
           block->state <= BLOCK_LEAVING;
}

/* Whether the request number, which a short underrun reaches without breaking the seal, is sound too. */
static inline bool block_is_numbered(const struct debug_block *block)
{
    return block_is_sealed(block) && block->header.front_guard[0] == block_front_fill(block);
}

/* Where the record of an engine block is, sound or not; NULL if it has none that may be read. */
struct debug_block *block_place_in(struct heap_block memory);

/* The sound record in a block that heap_find or heap_next gave; NULL if it is damaged or was never a debug
 * block. It may be in any state. The caller sees to it that no running thread frees the memory meanwhile. */
struct debug_block *block_in(struct heap_block memory);

/* The same, for the memory that holds any address. */
struct debug_block *block_holding(const void *address);
