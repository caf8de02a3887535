#include "debug/roster.h"

#include "debug/observer.h"

/* How often a thread that finds every shard busy yields, and looks whether their holder has ended. */
enum { GIVE_WAY_INTERVAL = 256 };

_Alignas(2 * CACHE_LINE) _Atomic uint32_t roster_last_request;
THREAD_SLOT uintptr_t roster_home_shard = MAIN_SHARD;

uint32_t debug_next_request(void)
{
    return load_relaxed(&roster_last_request) + 1;
}

void roster_return_request(uint32_t request)
{
    atomic_compare_exchange_strong(&roster_last_request, &request, request - 1);
}

/* Every shard is busy, so somebody has the roster open. Errands pile up until it is closed. */
static void give_way(struct shard *home)
{
    static _Atomic unsigned calls;
    if (atomic_fetch_add(&calls, 1) % GIVE_WAY_INTERVAL != 0)
        return;
    if (lock_inherit(&home->lock)) {
        list_mend(&home->list, shard_number(home));
        lock_release(&home->lock);
    }
    SwitchToThread();
}

void roster_add_elsewhere(struct debug_block *block, uintptr_t home)
{
    for (uintptr_t step = 1; step < SHARD_COUNT; step++) {
        struct shard *shard = &shards[(home + step) % SHARD_COUNT];
        if (!load_relaxed(&shard->lock.holder) && shard_try_enter(shard)) {
            thread_slot_set(roster_home_shard, shard_number(shard));
            store_relaxed(&block->shard, shard_number(shard));
            shard_add(shard, block);
            lock_release(&shard->lock);
            return;
        }
    }
    shard_perform_later(TASK_ADD, block);
    give_way(&shards[home]);
}

void debug_dispose(struct debug_block *block)
{
    shard_perform_soon(TASK_DISPOSE, block);
}

void roster_keep(const struct debug_block *block)
{
    atomic_fetch_sub_explicit(&published_bytes, counted_size(block), memory_order_relaxed);
}

void roster_withhold(struct debug_block *block)
{
    struct shard *shard = block->placed ? shard_enter_of(block) : shard_try_enter_of(block);
    if (!shard) {
        roster_keep(block);
        return;
    }
    shard_uncount(shard, counted_size(block));
    list_remove(&shard->list, block);
    lock_release(&shard->lock);
}

bool roster_change(struct debug_block *block, bool may_wait,
                   bool (*change)(struct debug_block *, const void *), const void *context)
{
    struct shard *shard = may_wait ? shard_enter_of(block) : shard_try_enter_of(block);
    if (!shard)
        return false;
    size_t old_size = counted_size(block);
    long old_request = block->header.request;
    bool changed = change(block, context);
    shard_uncount(shard, old_size);
    if (block->header.request == old_request) {
        shard_count(shard, counted_size(block));
    } else {
        list_remove(&shard->list, block);
        shard_add(shard, block);
    }
    lock_release(&shard->lock);
    return changed;
}

struct block_list *roster_open(void)
{
    struct shard *first = &shards[MAIN_SHARD];
    shard_enter(first);
    for (struct shard *shard = first + 1; shard < shards + SHARD_COUNT; shard++) {
        shard_enter(shard);
        list_absorb(&first->list, MAIN_SHARD, &shard->list);
        first->unpublished_bytes += shard->unpublished_bytes;
        shard->unpublished_bytes = 0;
    }
    shard_catch_up(first);
    shard_publish(first);
    shard_note_peak(first);
    return &first->list;
}

void roster_close(void)
{
    for (size_t number = SHARD_COUNT; number--;) {
        shard_catch_up(&shards[number]);
        lock_release(&shards[number].lock);
    }
}

struct roster_totals roster_totals(void)
{
    struct roster_totals sum = {0};
    for (const struct shard *shard = shards; shard < shards + SHARD_COUNT; shard++) {
        sum.peak_bytes = max_size(sum.peak_bytes, shard->peak_bytes);
        sum.bytes_ever += shard->bytes_ever;
    }
    return sum;
}
