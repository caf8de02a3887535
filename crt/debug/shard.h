/* One shard of the roster, and the changes to it that every allocation and free makes. */
#pragma once

#include "base/attributes.h"
#include "base/bits.h"
#include "debug/list.h"
#include "debug/lock.h"

enum { SHARD_COUNT = 16, MAIN_SHARD = 0 };

/* How far a shard's count may stray before the others learn of it; the error in the peak, per busy shard. */
enum { UNPUBLISHED_MAX = 16 * 1024 };

enum task { TASK_ADD, TASK_REMOVE, TASK_DISPOSE };

/* Anyone may push onto `errands`; the other fields belong to the holder of `lock`. Live bytes are
 * `published_bytes` plus the sum of every `unpublished_bytes`. */
struct shard {
    _Alignas(2 * CACHE_LINE) struct lock lock;
    _Atomic(struct errand *) errands;
    struct block_list list;
    ptrdiff_t unpublished_bytes;
    size_t peak_bytes;
    size_t bytes_ever;
};

extern struct shard shards[SHARD_COUNT];
extern _Atomic size_t published_bytes;

/* The caller holds the shard's lock. */
void shard_run_errands(struct shard *shard);

/* Leaves a task to the next holder of the block's shard. */
void shard_perform_later(enum task task, struct debug_block *block);

/* These wait for the lock. */
void shard_enter(struct shard *shard);
struct shard *shard_enter_of(const struct debug_block *block);

static inline uint8_t shard_number(const struct shard *shard)
{
    return (uint8_t)(shard - shards);
}

static inline struct shard *shard_of(const struct debug_block *block)
{
    return &shards[load_relaxed(&block->shard) % SHARD_COUNT];
}

static inline size_t counted_size(const struct debug_block *block)
{
    return block->ignored ? 0 : block->header.size;
}

static inline void shard_publish(struct shard *shard)
{
    atomic_fetch_add_explicit(&published_bytes, (size_t)shard->unpublished_bytes, memory_order_relaxed);
    shard->unpublished_bytes = 0;
}

ALWAYS_INLINE void shard_note_peak(struct shard *shard)
{
    /* Signed, because a free can be published before its allocation is. */
    ptrdiff_t live = (ptrdiff_t)load_relaxed(&published_bytes) + shard->unpublished_bytes;
    if (live > (ptrdiff_t)shard->peak_bytes)
        shard->peak_bytes = (size_t)live;
}

ALWAYS_INLINE void shard_count(struct shard *shard, size_t size)
{
    shard->unpublished_bytes += (ptrdiff_t)size;
    shard_note_peak(shard);
    if (unlikely(shard->unpublished_bytes > UNPUBLISHED_MAX))
        shard_publish(shard);
}

ALWAYS_INLINE void shard_uncount(struct shard *shard, size_t size)
{
    shard->unpublished_bytes -= (ptrdiff_t)size;
    if (unlikely(shard->unpublished_bytes < -UNPUBLISHED_MAX))
        shard_publish(shard);
}

ALWAYS_INLINE void shard_add(struct shard *shard, struct debug_block *block)
{
    struct block_header *newest = shard->list.newest;
    if (likely(!newest || list_is_newer(&block->header, newest)))
        list_put(&shard->list, block, NULL, newest);
    else
        list_insert(&shard->list, block, NULL);
    shard_count(shard, counted_size(block));
    shard->bytes_ever += counted_size(block);
}

ALWAYS_INLINE void shard_dispose(struct shard *shard, struct debug_block *block)
{
    void *memory = block_memory(block);
    list_remove(&shard->list, block);
    __builtin_memset(block, FILL_FREED, sizeof *block);
    if (!heap_try_free(memory))
        heap_free(memory);
}

ALWAYS_INLINE void shard_perform(struct shard *shard, enum task task, struct debug_block *block)
{
    if (task == TASK_REMOVE)
        shard_uncount(shard, counted_size(block));
    if (task == TASK_ADD)
        shard_add(shard, block);
    else
        shard_dispose(shard, block);
}

ALWAYS_INLINE void shard_catch_up(struct shard *shard)
{
    if (unlikely(load_relaxed(&shard->errands)))
        shard_run_errands(shard);
}

ALWAYS_INLINE bool shard_try_enter(struct shard *shard)
{
    if (unlikely(!lock_try(&shard->lock)))
        return false;
    shard_catch_up(shard);
    return true;
}

/* Looks again under the lock, because a merge may have moved the block. */
ALWAYS_INLINE struct shard *shard_try_enter_of(const struct debug_block *block)
{
    struct shard *shard = shard_of(block);
    if (!shard_try_enter(shard))
        return NULL;
    if (likely(shard_of(block) == shard))
        return shard;
    lock_release(&shard->lock);
    return NULL;
}

ALWAYS_INLINE void shard_perform_soon(enum task task, struct debug_block *block)
{
    struct shard *shard = shard_try_enter_of(block);
    if (unlikely(!shard)) {
        shard_perform_later(task, block);
        return;
    }
    shard_perform(shard, task, block);
    lock_release(&shard->lock);
}
