#include "debug/roster.h"

#include "base/attributes.h"
#include "base/bits.h"
#include "debug/lock.h"
#include "debug/observer.h"
#include "os/thread_slot.h"

enum { SHARD_COUNT = 16, MAIN_SHARD = 0 };

/* How far a shard's count may stray before the others learn of it; the error in the peak, per busy shard. */
enum { UNPUBLISHED_MAX = 16 * 1024 };

/* How often a thread that finds every shard busy looks whether their holders have ended. */
enum { INHERIT_INTERVAL = 256 };

enum task { TASK_ADD, TASK_REMOVE, TASK_DISPOSE };

struct errand {
    uint32_t marker; /* NOT_A_DEBUG_BLOCK */
    enum task task;
    struct debug_block *block;
    struct errand *earlier;
};

/* Anyone may push onto `errands`; the other fields belong to the holder of `lock`. Live bytes are
 * `published_bytes` plus the sum of every `unpublished_bytes`. */
struct shard {
    _Alignas(2 * CACHE_LINE) struct lock lock;
    _Atomic(struct errand *) errands;
    struct block_list list;
    ptrdiff_t unpublished_bytes;
    struct roster_totals totals;
};

static struct shard shards[SHARD_COUNT];
static _Alignas(2 * CACHE_LINE) _Atomic uint32_t last_request;
static _Alignas(2 * CACHE_LINE) _Atomic size_t published_bytes;

THREAD_SLOT uintptr_t roster_home_shard = MAIN_SHARD;

uint32_t debug_next_request(void)
{
    return load_relaxed(&last_request) + 1;
}

uint32_t roster_take_request(void)
{
    return atomic_fetch_add_explicit(&last_request, 1, memory_order_relaxed) + 1;
}

void roster_return_request(uint32_t request)
{
    atomic_compare_exchange_strong(&last_request, &request, request - 1);
}

static uint8_t number_of(const struct shard *shard)
{
    return (uint8_t)(shard - shards);
}

static struct shard *shard_of(const struct debug_block *block)
{
    return &shards[load_relaxed(&block->shard) % SHARD_COUNT];
}

static size_t counted_size(const struct debug_block *block)
{
    return block->ignored ? 0 : block->header.size;
}

static void publish(struct shard *shard)
{
    atomic_fetch_add_explicit(&published_bytes, (size_t)shard->unpublished_bytes, memory_order_relaxed);
    shard->unpublished_bytes = 0;
}

ALWAYS_INLINE void note_peak(struct shard *shard)
{
    /* Signed, because a free can be published before its allocation is. */
    ptrdiff_t live = (ptrdiff_t)load_relaxed(&published_bytes) + shard->unpublished_bytes;
    if (live > (ptrdiff_t)shard->totals.peak_bytes)
        shard->totals.peak_bytes = (size_t)live;
}

ALWAYS_INLINE void count(struct shard *shard, size_t size)
{
    shard->unpublished_bytes += (ptrdiff_t)size;
    note_peak(shard);
    if (unlikely(shard->unpublished_bytes > UNPUBLISHED_MAX))
        publish(shard);
}

ALWAYS_INLINE void uncount(struct shard *shard, size_t size)
{
    shard->unpublished_bytes -= (ptrdiff_t)size;
    if (unlikely(shard->unpublished_bytes < -UNPUBLISHED_MAX))
        publish(shard);
}

ALWAYS_INLINE void add(struct shard *shard, struct debug_block *block)
{
    struct block_header *newest = shard->list.newest;
    if (likely(!newest || list_is_newer(&block->header, newest)))
        list_put(&shard->list, block, NULL, newest);
    else
        list_insert(&shard->list, block, NULL);
    count(shard, counted_size(block));
    shard->totals.bytes_ever += counted_size(block);
}

ALWAYS_INLINE void dispose(struct shard *shard, struct debug_block *block)
{
    void *memory = block_memory(block);
    list_remove(&shard->list, block);
    __builtin_memset(block, FILL_FREED, sizeof *block);
    if (!heap_try_free(memory))
        heap_free(memory);
}

ALWAYS_INLINE void perform(struct shard *shard, enum task task, struct debug_block *block)
{
    if (task == TASK_REMOVE)
        uncount(shard, counted_size(block));
    if (task == TASK_ADD)
        add(shard, block);
    else
        dispose(shard, block);
}

static void push(struct shard *shard, struct errand *errand)
{
    errand->earlier = load_relaxed(&shard->errands);
    while (!atomic_compare_exchange_weak(&shard->errands, &errand->earlier, errand))
        continue;
}

static struct errand *reverse(struct errand *errand)
{
    struct errand *reversed = NULL;
    while (errand) {
        struct errand *next = errand->earlier;
        errand->earlier = reversed;
        reversed = errand;
        errand = next;
    }
    return reversed;
}

static COLD void run_errands(struct shard *shard)
{
    struct errand *next = reverse(atomic_exchange(&shard->errands, NULL));
    for (struct errand *errand; (errand = next);) {
        next = errand->earlier;
        if (shard_of(errand->block) == shard) {
            perform(shard, errand->task, errand->block);
            heap_free(errand);
        } else {
            push(shard_of(errand->block), errand);
        }
    }
}

ALWAYS_INLINE void catch_up(struct shard *shard)
{
    if (unlikely(load_relaxed(&shard->errands)))
        run_errands(shard);
}

ALWAYS_INLINE bool try_enter(struct shard *shard)
{
    if (unlikely(!lock_try(&shard->lock)))
        return false;
    catch_up(shard);
    return true;
}

static void enter(struct shard *shard)
{
    if (lock_take(&shard->lock))
        list_mend(&shard->list, number_of(shard));
    catch_up(shard);
}

/* Both of these look again under the lock, because a merge may have moved the block. */
ALWAYS_INLINE struct shard *try_enter_shard_of(const struct debug_block *block)
{
    struct shard *shard = shard_of(block);
    if (!try_enter(shard))
        return NULL;
    if (likely(shard_of(block) == shard))
        return shard;
    lock_release(&shard->lock);
    return NULL;
}

static struct shard *enter_shard_of(const struct debug_block *block)
{
    for (;;) {
        struct shard *shard = shard_of(block);
        enter(shard);
        if (shard_of(block) == shard)
            return shard;
        lock_release(&shard->lock);
    }
}

/* Only a thread that has no memory for an errand waits. */
static COLD void perform_later(enum task task, struct debug_block *block)
{
    struct shard *shard = shard_of(block);
    struct errand *errand = heap_alloc(sizeof *errand);
    if (errand) {
        *errand = (struct errand){.marker = NOT_A_DEBUG_BLOCK, .task = task, .block = block};
        push(shard, errand);
        return;
    }
    shard = enter_shard_of(block);
    perform(shard, task, block);
    lock_release(&shard->lock);
}

ALWAYS_INLINE void perform_soon(enum task task, struct debug_block *block)
{
    struct shard *shard = try_enter_shard_of(block);
    if (unlikely(!shard)) {
        perform_later(task, block);
        return;
    }
    perform(shard, task, block);
    lock_release(&shard->lock);
}

/* Every shard is busy, so somebody has the roster open. Errands pile up until it is closed. */
static void give_way(struct shard *home)
{
    static _Atomic unsigned calls;
    if (atomic_fetch_add(&calls, 1) % INHERIT_INTERVAL == 0 && lock_inherit(&home->lock)) {
        list_mend(&home->list, number_of(home));
        lock_release(&home->lock);
    }
    SwitchToThread();
}

static COLD void add_elsewhere(struct debug_block *block, uintptr_t home)
{
    for (uintptr_t step = 1; step < SHARD_COUNT; step++) {
        struct shard *shard = &shards[(home + step) % SHARD_COUNT];
        if (!load_relaxed(&shard->lock.holder) && try_enter(shard)) {
            thread_slot_set(roster_home_shard, number_of(shard));
            store_relaxed(&block->shard, number_of(shard));
            add(shard, block);
            lock_release(&shard->lock);
            return;
        }
    }
    perform_later(TASK_ADD, block);
    give_way(&shards[home]);
}

void roster_add(struct debug_block *block)
{
    uintptr_t home = thread_slot_get(roster_home_shard);
    struct shard *shard = &shards[home];
    store_relaxed(&block->shard, (uint8_t)home);
    if (unlikely(!try_enter(shard))) {
        add_elsewhere(block, home);
        return;
    }
    add(shard, block);
    lock_release(&shard->lock);
}

void roster_remove(struct debug_block *block)
{
    perform_soon(TASK_REMOVE, block);
}

void debug_dispose(struct debug_block *block)
{
    perform_soon(TASK_DISPOSE, block);
}

void roster_keep(const struct debug_block *block)
{
    atomic_fetch_sub_explicit(&published_bytes, counted_size(block), memory_order_relaxed);
}

void roster_withhold(struct debug_block *block)
{
    struct shard *shard = block->placed ? enter_shard_of(block) : try_enter_shard_of(block);
    if (!shard) {
        roster_keep(block);
        return;
    }
    uncount(shard, counted_size(block));
    list_remove(&shard->list, block);
    lock_release(&shard->lock);
}

bool roster_change(struct debug_block *block, bool may_wait,
                   bool (*change)(struct debug_block *, const void *), const void *context)
{
    struct shard *shard = may_wait ? enter_shard_of(block) : try_enter_shard_of(block);
    if (!shard)
        return false;
    size_t old_size = counted_size(block);
    long old_request = block->header.request;
    bool changed = change(block, context);
    uncount(shard, old_size);
    if (block->header.request == old_request) {
        count(shard, counted_size(block));
    } else {
        list_remove(&shard->list, block);
        add(shard, block);
    }
    lock_release(&shard->lock);
    return changed;
}

struct block_list *roster_open(void)
{
    struct shard *first = &shards[MAIN_SHARD];
    enter(first);
    for (struct shard *shard = first + 1; shard < shards + SHARD_COUNT; shard++) {
        enter(shard);
        list_absorb(&first->list, MAIN_SHARD, &shard->list);
        first->unpublished_bytes += shard->unpublished_bytes;
        shard->unpublished_bytes = 0;
    }
    catch_up(first);
    publish(first);
    note_peak(first);
    return &first->list;
}

void roster_close(void)
{
    for (size_t number = SHARD_COUNT; number--;) {
        catch_up(&shards[number]);
        lock_release(&shards[number].lock);
    }
}

struct roster_totals roster_totals(void)
{
    struct roster_totals sum = {0};
    for (const struct shard *shard = shards; shard < shards + SHARD_COUNT; shard++) {
        sum.peak_bytes = max_size(sum.peak_bytes, shard->totals.peak_bytes);
        sum.bytes_ever += shard->totals.bytes_ever;
    }
    return sum;
}
