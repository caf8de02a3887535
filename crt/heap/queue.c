#include "heap/queue.h"

#include "heap/hollow.h"

enum { LOOKS_MAX = 8 };

void queue_send(struct span *span)
{
    struct thread_heap *owner = load_relaxed(&span->owner);
    atomic_push(&owner->inbox, span);
}

void queue_note_free(struct span *span, struct thread_heap *freer)
{
    if (atomic_load(&span->signal) == SPAN_FREED || atomic_exchange(&span->signal, SPAN_FREED) != SPAN_PARKED)
        return;
    struct thread_heap *owner = load_relaxed(&span->owner);
    if (freer && freer != owner)
        freer->last_woken_in[span->size_class] = owner;
    span->woken_by = freer;
    queue_send(span);
}

static void ring_push(struct span **newest, struct span *span)
{
    span->next = *newest ? (*newest)->next : span;
    if (*newest)
        (*newest)->next = span;
    *newest = span;
}

static struct span *ring_pop(struct span **newest)
{
    struct span *oldest = (*newest)->next;
    (*newest)->next = oldest->next;
    if (oldest == *newest)
        *newest = NULL;
    return oldest;
}

static void drain_inbox(struct thread_heap *heap)
{
    struct span *in_order = NULL;
    for (struct span *span = atomic_exchange(&heap->inbox, NULL), *next; span; span = next) {
        next = span->next;
        span->next = in_order;
        in_order = span;
    }
    for (struct span *span = in_order, *next; span; span = next) {
        next = span->next;
        ring_push(&heap->queues[span->size_class], span);
    }
}

static bool try_lock(struct thread_heap *heap)
{
    if (atomic_exchange(&heap->queues_locked, true))
        return false;
    if (load_relaxed(&heap->inbox))
        drain_inbox(heap);
    return true;
}

static void unlock(struct thread_heap *heap)
{
    store_release(&heap->queues_locked, false);
}

/* The thread that holds the lock may be suspended or dead, and the heap must not grow meanwhile. */
static COLD struct span *take_from_inbox(struct thread_heap *heap, unsigned size_class)
{
    struct span *taken = NULL;
    for (struct span *span = atomic_exchange(&heap->inbox, NULL), *next; span; span = next) {
        next = span->next;
        if (!taken && span->size_class == size_class)
            taken = span;
        else
            queue_send(span);
    }
    return taken;
}

struct span *queue_take(struct thread_heap *heap, unsigned size_class)
{
    if (!try_lock(heap))
        return take_from_inbox(heap, size_class);
    struct span *span = heap->queues[size_class] ? ring_pop(&heap->queues[size_class]) : NULL;
    unlock(heap);
    return span;
}

struct span *queue_take_woken(struct thread_heap *heap, unsigned size_class, const struct thread_heap *heir)
{
    if (!try_lock(heap))
        return NULL;
    struct span **newest = &heap->queues[size_class];
    struct span *span = NULL;
    for (int looks = 0; *newest && !span && looks < LOOKS_MAX; looks++) {
        struct span *oldest = (*newest)->next;
        if (oldest->woken_by == heir && span_next_slot(oldest, 0, true) < oldest->used)
            span = ring_pop(newest);
        else
            *newest = oldest;
    }
    unlock(heap);
    return span;
}

/* Once true, this stays true: nothing is left to free, and only the holder hands slots out. */
static bool span_is_empty(const struct span *span)
{
    return span_next_slot(span, 0, false) == span->used;
}

static void age(struct span *span, enum sweep_depth depth)
{
    /* A queued span gets a whole pass whatever its signal, which here only tells of frees since the last
     * look. */
    if (depth == SWEEP_TRIM || (span->idle && atomic_exchange(&span->signal, SPAN_SCANNING) == SPAN_FREED))
        hollow_out(span);
    if (!span->idle)
        atomic_store(&span->signal, SPAN_FREED);
    span->idle = true;
}

/* Moves the empty spans of one ring to the list `empty`. */
static void sweep_ring(struct span **newest, enum sweep_depth depth, struct span **empty)
{
    for (struct span *last = *newest, *span = NULL; *newest && span != last;) {
        span = ring_pop(newest);
        if (span_is_empty(span)) {
            span->next = *empty;
            *empty = span;
        } else {
            ring_push(newest, span);
            if (depth == SWEEP_QUICK)
                return;
            age(span, depth);
        }
    }
}

bool queue_sweep(struct thread_heap *heap, enum sweep_depth depth)
{
    if (!try_lock(heap))
        return false;
    struct span *empty = NULL;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++)
        sweep_ring(&heap->queues[size_class], depth, &empty);
    unlock(heap);
    for (struct span *span = empty, *next; span; span = next) {
        next = span->next;
        hollow_forget(span);
        span_unpin(span);
    }
    return empty != NULL;
}
