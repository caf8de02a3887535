#include "debug/shard.h"

#include "debug/observer.h"

struct errand {
    uint32_t marker; /* NOT_A_DEBUG_BLOCK */
    enum task task;
    struct debug_block *block;
    struct errand *earlier;
};

struct shard shards[SHARD_COUNT];
_Alignas(2 * CACHE_LINE) _Atomic size_t published_bytes;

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

void shard_run_errands(struct shard *shard)
{
    struct errand *next = reverse(atomic_exchange(&shard->errands, NULL));
    for (struct errand *errand; (errand = next);) {
        next = errand->earlier;
        if (shard_of(errand->block) == shard) {
            shard_perform(shard, errand->task, errand->block);
            heap_free(errand);
        } else {
            push(shard_of(errand->block), errand);
        }
    }
}

void shard_enter(struct shard *shard)
{
    if (lock_take(&shard->lock))
        list_mend(&shard->list, shard_number(shard));
    shard_catch_up(shard);
}

struct shard *shard_enter_of(const struct debug_block *block)
{
    for (;;) {
        struct shard *shard = shard_of(block);
        shard_enter(shard);
        if (shard_of(block) == shard)
            return shard;
        lock_release(&shard->lock);
    }
}

/* Only a thread that has no memory for an errand waits. */
void shard_perform_later(enum task task, struct debug_block *block)
{
    struct shard *shard = shard_of(block);
    struct errand *errand = heap_alloc(sizeof *errand);
    if (errand) {
        *errand = (struct errand){.marker = NOT_A_DEBUG_BLOCK, .task = task, .block = block};
        push(shard, errand);
        return;
    }
    shard = shard_enter_of(block);
    shard_perform(shard, task, block);
    lock_release(&shard->lock);
}
