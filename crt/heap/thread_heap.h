/* What one thread allocates from: a bin of ready slots for each size class, and the spans that refill them.
 */
#pragma once

#include "heap/span.h"
#include "os/thread_slot.h"

struct cached_slot {
    void *block;
    slot_state *state;
};

struct bin {
    /* Recent frees, as a stack: floor <= top <= ceiling. A closed bin has ceiling == floor until its next
     * refill. */
    _Alignas(8 * sizeof(void *)) struct cached_slot *top;
    struct cached_slot *floor;
    struct cached_slot *ceiling;

    /* What the last scan found, for when the stack is empty: a bit for each slot of one window of `current`
     * that may be taken. They stay STATE_FREE, since nobody else scans or sweeps that span. */
    size_t found;
    char *window;
    slot_state *window_states;
    size_t slot_size;

    struct span *current; /* the span being scanned, which is in no queue */
};

/* Heaps are never freed. A thread that ends leaves its heap whole, as an orphan, for the next to claim. */
struct thread_heap {
    /* Only for whoever has claimed the heap. */
    int32_t countdown; /* allocations left until the next look at the clock */
    int32_t interval;  /* what the countdown starts from */
    uint32_t last_look;
    uint32_t last_flush;
    int32_t streak_countdown;          /* the countdown when this thread last woke a span */
    uint32_t streak;                   /* spans woken since, with no allocation between */
    bool has_cache;                    /* whether the memory behind the bins is committed */
    struct thread_heap *to_adopt_from; /* these two go round the list of heaps; NULL is its first */
    struct thread_heap *to_sweep;
    struct bin bins[CLASS_COUNT]; /* not first: bin_is_of relies on that */

    /* For each class, the other heap in which a free of this thread's last woke a span; or NULL. */
    struct thread_heap *last_woken_in[CLASS_COUNT];

    /* Only for whoever set `queues_locked`. Nobody waits for it: the owner makes do with the inbox. Each
     * queue is a ring of spans that have had frees, and points to the newest. */
    _Alignas(CACHE_LINE) _Atomic bool queues_locked;
    struct span *queues[CLASS_COUNT];

    /* For any thread. */
    _Alignas(CACHE_LINE) _Atomic(struct span *) inbox; /* spans on their way to the queues */
    _Atomic bool claimed;
    struct thread_heap *next; /* fixed once the heap is listed */
};

/* Never NULL: a thread with no heap points to one whose bins are empty and which owns no span. */
extern THREAD_SLOT struct thread_heap *this_threads_heap;

ALWAYS_INLINE struct thread_heap *current_heap(void)
{
    struct thread_heap *heap = quick_slot_get();
    return likely(heap) ? heap : thread_slot_get(this_threads_heap);
}

/* The same, or else something of which bin_is_of finds no bin. */
ALWAYS_INLINE struct thread_heap *current_heap_if_quick(void)
{
#ifdef _WIN32
    return quick_slot_peek();
#else
    return current_heap();
#endif
}

/* Either may be NULL, and `heap` may point into a stack. A real heap starts a unit that it shares with
 * nothing. */
ALWAYS_INLINE bool bin_is_of(const struct bin *bin, const struct thread_heap *heap)
{
    return ((uintptr_t)bin ^ (uintptr_t)heap) - offsetof(struct thread_heap, bins) < sizeof heap->bins;
}

/* False for the empty heap of a thread that has none. */
ALWAYS_INLINE bool thread_heap_is_real(const struct thread_heap *heap)
{
    return heap->has_cache;
}

/* The heap to allocate from, or NULL. After heap_thread_exit it is only lent, until thread_heap_leave. */
struct thread_heap *thread_heap_enter(void);
void thread_heap_leave(struct thread_heap *heap);

struct thread_heap *thread_heap_first(void);
bool thread_heap_claim_orphan(struct thread_heap *heap);
void thread_heap_abandon(struct thread_heap *heap);

/* For a claimed orphan whose bins are empty. */
void thread_heap_drop_cache(struct thread_heap *heap);

/* How many slots an open bin holds. */
size_t bin_capacity(unsigned size_class);
