#include "heap/reclaim.h"

#include "heap/heap.h"
#include "heap/queue.h"
#include "os/os.h"

enum {
    PERIOD_MS = 500,
    /* Allocations between looks at the clock: few while they are rare, many while they come thick and fast.
     */
    INTERVAL_MIN = 4,
    INTERVAL_MAX = 1024,
    SLOW_PACE_MS = 50,
    /* So many spans woken with no allocation between mean that a structure is being torn down. */
    TEARDOWN_STREAK = 16,
};

static _Atomic uint32_t last_collection;

/* Lets go of everything that keeps a claimed heap's spans from being swept. */
static void flush(struct thread_heap *heap)
{
    for (struct bin *bin = heap->bins; bin < heap->bins + CLASS_COUNT; bin++) {
        while (bin->top != bin->floor) {
            const struct cached_slot *cached = --bin->top;
            struct span *span = map_find(cached->block);
            store_release(cached->state, STATE_FREE);
            queue_note_free(span);
        }
        bin->ceiling = bin->floor;
        if (bin->current)
            queue_send(bin->current);
        bin->current = NULL;
    }
}

static void collect(bool all)
{
    for (struct thread_heap *heap = thread_heap_first(); heap; heap = heap->next) {
        if (thread_heap_claim_orphan(heap)) {
            flush(heap);
            thread_heap_drop_cache(heap);
            thread_heap_abandon(heap);
        }
        queue_sweep(heap, SWEEP_FULL);
    }
    range_purge(all);
    span_trim_states();
}

void heap_trim(void)
{
    struct thread_heap *heap = current_heap();
    if (thread_heap_is_real(heap))
        flush(heap);
    collect(true);
}

static void collect_if_due(uint32_t now)
{
    uint32_t last = load_relaxed(&last_collection);
    /* The difference is signed because another thread may have read the clock later and got here first. */
    int32_t elapsed = (int32_t)(now - last);
    if ((elapsed >= PERIOD_MS || elapsed <= -PERIOD_MS) &&
        atomic_compare_exchange_strong(&last_collection, &last, now))
        collect(false);
}

void reclaim_tick(struct thread_heap *heap)
{
    uint32_t now = os_milliseconds();
    bool slow = now - heap->last_look >= SLOW_PACE_MS || heap->interval < INTERVAL_MIN;
    heap->interval = slow ? INTERVAL_MIN : (int32_t)min_size(2 * (size_t)heap->interval, INTERVAL_MAX);
    heap->countdown = heap->interval;
    heap->last_look = now;
    if (now - heap->last_flush >= PERIOD_MS) {
        heap->last_flush = now;
        flush(heap);
    }
    collect_if_due(now);
}

/* The thread may go quiet after freeing much: its bins must not keep spans alive, and what little it does
 * should look at the clock. */
void reclaim_after_free(bool large)
{
    struct thread_heap *heap = current_heap();
    if (thread_heap_is_real(heap)) {
        heap->streak = heap->streak_countdown == heap->countdown ? heap->streak + 1 : 0;
        if (heap->streak == TEARDOWN_STREAK)
            flush(heap);
        if (heap->streak == TEARDOWN_STREAK || large)
            heap->countdown = heap->interval = 0;
        heap->streak_countdown = heap->countdown;
        if (heap->streak < TEARDOWN_STREAK)
            return;
    }
    collect_if_due(os_milliseconds());
}

struct span *reclaim_from_others(struct thread_heap *heap, unsigned size_class)
{
    struct thread_heap *other = heap->to_visit ? heap->to_visit : thread_heap_first();
    struct span *span = NULL;
    if (thread_heap_claim_orphan(other)) {
        flush(other);
        span = size_class < CLASS_COUNT ? queue_take(other, size_class) : NULL;
        if (span) {
            span->bin = &heap->bins[size_class];
            store_relaxed(&span->owner, heap);
        }
        thread_heap_abandon(other);
    }
    bool fruitful = span || (other != heap && queue_sweep(other, SWEEP_QUICK));
    heap->to_visit = fruitful ? other : other->next;
    return span;
}

struct range reclaim_warm_range(struct thread_heap *heap, size_t units)
{
    struct range range = range_take_warm(units);
    return range.region || !queue_sweep(heap, SWEEP_QUICK) ? range : range_take_warm(units);
}
