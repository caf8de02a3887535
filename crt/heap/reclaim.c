#include "heap/reclaim.h"

#include "heap/commit.h"
#include "heap/heap.h"
#include "heap/queue.h"
#include "heap/runway.h"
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
    /* Commit may grow by this share, or this much, before a collection that the clock has not called for. */
    GROWTH_SHARE = 16,
    GROWTH_MIN = 4 * MIB,
    ADOPTION_VISITS = 4,
};

static _Atomic uint32_t last_collection;

/* Only the clock and heap_trim lower this, so that what a collection decommits cannot call for the next. */
static _Atomic size_t collected_at_commit;

/* Lets go of everything that keeps the spans of a claimed heap's bin from being swept. */
static void flush_bin(struct bin *bin)
{
    while (bin->top != bin->floor) {
        const struct cached_slot *cached = --bin->top;
        struct span *span = span_find(cached->block);
        store_release(cached->state, STATE_FREE);
        queue_note_free(span, NULL);
    }
    bin->ceiling = bin->floor;
    bin->found = 0;
    if (bin->current)
        queue_send(bin->current);
    bin->current = NULL;
}

static void flush(struct thread_heap *heap)
{
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++)
        flush_bin(&heap->bins[size_class]);
}

/* Frees empty spans in every heap, and decommits what has lain unused since the last collection. */
static void collect(enum sweep_depth depth)
{
    for (struct thread_heap *heap = thread_heap_first(); heap; heap = heap->next) {
        if (thread_heap_claim_orphan(heap)) {
            flush(heap);
            thread_heap_drop_cache(heap);
            thread_heap_abandon(heap);
        }
        queue_sweep(heap, depth);
    }
    runway_release_all();
    range_purge(depth == SWEEP_TRIM);
    span_trim_states();
}

void heap_trim(void)
{
    struct thread_heap *heap = current_heap();
    if (thread_heap_is_real(heap))
        flush(heap);
    collect(SWEEP_TRIM);
    store_relaxed(&collected_at_commit, commit_total());
}

static void collect_if_due(uint32_t now)
{
    uint32_t last = load_relaxed(&last_collection);
    /* The difference is signed because another thread may have read the clock later and got here first. */
    int32_t elapsed = (int32_t)(now - last);
    if ((elapsed >= PERIOD_MS || elapsed <= -PERIOD_MS) &&
        atomic_compare_exchange_strong(&last_collection, &last, now)) {
        collect(SWEEP_FULL);
        store_relaxed(&collected_at_commit, commit_total());
    }
}

static bool collect_if_grown(void)
{
    size_t last = load_relaxed(&collected_at_commit);
    size_t now = commit_total();
    if (now < last || now - last < max_size(last / GROWTH_SHARE, GROWTH_MIN) ||
        !atomic_compare_exchange_strong(&collected_at_commit, &last, now))
        return false;
    collect(SWEEP_FULL);
    return true;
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

static struct span *adopt(struct span *span, struct thread_heap *heap)
{
    if (span)
        span_set_owner(span, heap);
    return span;
}

static struct span *adopt_from_orphan(struct thread_heap *other, struct thread_heap *heap,
                                      unsigned size_class)
{
    if (!thread_heap_claim_orphan(other))
        return NULL;
    flush_bin(&other->bins[size_class]);
    struct span *span = adopt(queue_take(other, size_class), heap);
    thread_heap_abandon(other);
    return span;
}

static struct span *adopt_from_orphans(struct thread_heap *heap, unsigned size_class)
{
    struct thread_heap *other = heap->to_adopt_from ? heap->to_adopt_from : thread_heap_first();
    struct span *span = NULL;
    for (int visits = 0; other && visits < ADOPTION_VISITS; visits++, other = other->next) {
        span = adopt_from_orphan(other, heap, size_class);
        if (span)
            break;
    }
    heap->to_adopt_from = other;
    return span;
}

struct span *reclaim_adopt(struct thread_heap *heap, unsigned size_class)
{
    struct thread_heap *other = heap->last_woken_in[size_class];
    struct span *span = other ? adopt(queue_take_woken(other, size_class, heap), heap) : NULL;
    if (span)
        return span;
    heap->last_woken_in[size_class] = NULL;
    return adopt_from_orphans(heap, size_class);
}

/* Stays with a heap for as long as it has empty spans. */
static bool sweep_another(struct thread_heap *heap)
{
    struct thread_heap *other = heap->to_sweep ? heap->to_sweep : thread_heap_first();
    bool swept = other != heap && queue_sweep(other, SWEEP_QUICK);
    heap->to_sweep = swept ? other : other->next;
    return swept;
}

struct range reclaim_range(struct thread_heap *heap, size_t units)
{
    struct range range = range_take_warm(units);
    if (!range.region && (queue_sweep(heap, SWEEP_QUICK) || sweep_another(heap)))
        range = range_take_warm(units);
    if (!range.region && collect_if_grown())
        range = range_take_warm(units);
    return range.region ? range : range_take(units);
}
