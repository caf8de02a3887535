#include "check/quarantine.h"

#include "base/atomics.h"
#include "base/bits.h"
#include "check/faults.h"
#include "check/guard_pages.h"
#include "check/notes.h"
#include "check/pages.h"
#include "debug/observer.h"
#include "os/thread_slot.h"

enum { BATCH_BLOCKS = 126, BATCH_BYTES = 64 * KIB, EVICTION_LOOKAHEAD = 6 };

/* Threads meet once a batch, not once a block. A batch belongs to one thread, or to its slot in the ring. */
struct batch {
    uint32_t not_a_debug_block;
    uint32_t count;
    size_t bytes;                   /* of the blocks and the batch itself */
    uintptr_t blocks[BATCH_BLOCKS]; /* with GUARDED for a block whose record cannot be read */
};

enum { GUARDED = 1 };

/* Batch number n goes to ring[n % capacity]. Whoever empties a slot evicts what was in it. */
static struct {
    _Atomic(struct batch *) *ring;
    size_t capacity; /* a power of two */
    size_t limit;
    size_t batch_bytes;
    atomic_size_t added;
    atomic_size_t removed;
    atomic_size_t bytes;
} queue;

/* Stands for the batch of a thread that has ended, which nobody would hand on. */
static struct batch no_more_batches;

THREAD_SLOT struct batch *quarantine_batch;

bool quarantine_start(size_t limit)
{
    queue.limit = limit;
    queue.batch_bytes = min_size(limit / 4, BATCH_BYTES);
    queue.capacity = (size_t)2 << highest_bit(limit / sizeof(struct batch) + 1);
    queue.ring = pages_alloc(queue.capacity * sizeof *queue.ring);
    return queue.ring != NULL;
}

ALWAYS_INLINE void release(uintptr_t entry)
{
    struct debug_block *block = (struct debug_block *)(entry & ~(uintptr_t)GUARDED);
    if (unlikely(entry & GUARDED) && !guard_pages_retire(block))
        return;
    /* A block whose record was overwritten stays, and is reported at exit. */
    if (unlikely(!block_is_sealed(block)))
        return;
    faults_examine(block, FINDING_AT_EVICTION);
    block->observed[NOTE_ALLOCATION_STACK] = block->observed[NOTE_FREE_STACK] = FINDINGS_NONE;
    debug_dispose(block);
}

static void evict(struct batch *batch)
{
    if (batch == NULL)
        return;
    atomic_fetch_sub(&queue.bytes, batch->bytes);
    for (size_t i = 0; i < batch->count; i++) {
        if (i + EVICTION_LOOKAHEAD < batch->count) {
            const char *coming = (const char *)batch->blocks[i + EVICTION_LOOKAHEAD];
            __builtin_prefetch(coming);
            __builtin_prefetch(coming + CACHE_LINE);
            __builtin_prefetch(coming + (size_t)2 * CACHE_LINE);
        }
        release(batch->blocks[i]);
    }
    heap_free(batch);
}

static struct batch *exchange(size_t number, struct batch *batch)
{
    return atomic_exchange(&queue.ring[number & (queue.capacity - 1)], batch);
}

static NOINLINE void enqueue(struct batch *batch)
{
    atomic_fetch_add(&queue.bytes, batch->bytes);
    evict(exchange(atomic_fetch_add(&queue.added, 1), batch));
    size_t oldest = atomic_load(&queue.removed);
    while (atomic_load(&queue.bytes) > queue.limit && oldest != atomic_load(&queue.added))
        if (atomic_compare_exchange_weak(&queue.removed, &oldest, oldest + 1))
            evict(exchange(oldest++, NULL));
}

static NOINLINE struct batch *new_batch(void)
{
    struct batch *batch = heap_alloc(sizeof *batch);
    if (batch != NULL) {
        batch->not_a_debug_block = NOT_A_DEBUG_BLOCK;
        batch->count = 0;
        batch->bytes = sizeof *batch;
    }
    return batch;
}

void quarantine_add(struct debug_block *block)
{
    uintptr_t entry = (uintptr_t)block | (block->placed ? GUARDED : 0);
    size_t bytes = unlikely(block->placed) ? guard_pages_hide(block)
                                           : sizeof *block + block->header.size + HEAP_ALIGNMENT;
    struct batch *held = thread_has_slots() ? thread_slot_get(quarantine_batch) : &no_more_batches;
    struct batch *batch = NULL;
    if (likely(bytes <= queue.limit)) /* one huge block must not push out all the others */
        batch = likely(held != NULL && held != &no_more_batches) ? held : new_batch();
    if (unlikely(batch == NULL)) {
        release(entry);
        return;
    }
    batch->blocks[batch->count++] = entry;
    batch->bytes += bytes;
    bool full = batch->count == BATCH_BLOCKS || batch->bytes >= queue.batch_bytes;
    if (held != &no_more_batches)
        thread_slot_set(quarantine_batch, full ? NULL : batch);
    if (full || held == &no_more_batches)
        enqueue(batch);
}

void quarantine_thread_exit(void)
{
    struct batch *batch = thread_slot_get(quarantine_batch);
    thread_slot_set(quarantine_batch, &no_more_batches);
    if (batch != NULL && batch != &no_more_batches)
        enqueue(batch);
}
