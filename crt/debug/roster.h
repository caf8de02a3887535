/* The list of all debug blocks, their request numbers, and the byte counts.
 *
 * The list is kept in shards. All threads start on the first, and one that finds its shard busy moves on, so
 * allocating and freeing never wait for another thread. A change to a busy shard is left in that shard's
 * queue for its next holder. Whoever wants to see the list opens the roster, which takes every lock and
 * merges the shards into the first.
 *
 * Memory goes back to the engine only under a shard's lock, so while the roster is open every block that the
 * engine calls live may be read. */
#pragma once

#include "debug/shard.h"
#include "os/thread_slot.h"

struct roster_totals {
    size_t peak_bytes;
    size_t bytes_ever;
};

extern _Atomic uint32_t roster_last_request;
extern THREAD_SLOT uintptr_t roster_home_shard;

ALWAYS_INLINE uint32_t roster_take_request(void)
{
    return atomic_fetch_add_explicit(&roster_last_request, 1, memory_order_relaxed) + 1;
}

/* Hands back the number of a failed request, unless a later one has been taken. */
void roster_return_request(uint32_t request);

void roster_add_elsewhere(struct debug_block *block, uintptr_t home);

/* Lists and counts a complete new block. */
ALWAYS_INLINE void roster_add(struct debug_block *block)
{
    uintptr_t home = thread_slot_get(roster_home_shard);
    struct shard *shard = &shards[home];
    store_relaxed(&block->shard, (uint8_t)home);
    if (unlikely(!shard_try_enter(shard))) {
        roster_add_elsewhere(block, home);
        return;
    }
    shard_add(shard, block);
    lock_release(&shard->lock);
}

/* Unlists and uncounts a block, and frees its memory. */
ALWAYS_INLINE void roster_remove(struct debug_block *block)
{
    shard_perform_soon(TASK_REMOVE, block);
}

/* Uncounts a block that stays listed. */
void roster_keep(const struct debug_block *block);

/* Uncounts a block that debug_dispose() will free. A placed one is unlisted before this returns. */
void roster_withhold(struct debug_block *block);

/* Runs `change` on a block that nobody else can see meanwhile; it may alter the size and the request
 * number. Returns its answer, or false if the shard is busy and `may_wait` is not set. */
bool roster_change(struct debug_block *block, bool may_wait,
                   bool (*change)(struct debug_block *, const void *), const void *context);

/* Stops all changes and gives the whole list. Waits for any suspended thread that holds a shard. */
struct block_list *roster_open(void);
void roster_close(void);

/* The roster must be open. */
struct roster_totals roster_totals(void);
