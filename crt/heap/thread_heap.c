#include "heap/thread_heap.h"

#include "heap/commit.h"
#include "heap/heap.h"
#include "os/os.h"

enum {
    /* The bins' memory follows the heap, on pages of its own so that an orphan can give it back. */
    HEAD_BYTES = (sizeof(struct thread_heap) + OS_PAGE - 1) / OS_PAGE * OS_PAGE,
    BIN_SLOTS_MIN = 2,
    BIN_BYTES_MAX = 256 * KIB,
};

static struct thread_heap not_yet_started;
static struct thread_heap already_ended;
static _Atomic(struct thread_heap *) heaps;

THREAD_SLOT struct thread_heap *this_threads_heap = &not_yet_started;

size_t bin_capacity(unsigned size_class)
{
    size_t slot_size = class_slot_size(size_class);
    /* Odd, so that the stacks do not all start in the same few cache sets. */
    size_t slots_max = slot_size <= SMALL_MAX / 4 ? 61 : slot_size <= SMALL_MAX ? 29 : 15;
    return max_size(BIN_SLOTS_MIN, min_size(slots_max, BIN_BYTES_MAX / slot_size));
}

static size_t cache_bytes(void)
{
    size_t slots = 0;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++)
        slots += bin_capacity(size_class);
    return align_up(slots * sizeof(struct cached_slot), OS_PAGE);
}

static void *cache_of(struct thread_heap *heap)
{
    return (char *)heap + HEAD_BYTES;
}

static struct thread_heap *create_heap(void)
{
    size_t size = HEAD_BYTES + cache_bytes();
    struct thread_heap *heap = map_metadata(size, size);
    if (!heap)
        return NULL;
    struct cached_slot *floor = cache_of(heap);
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        heap->bins[size_class] = (struct bin){
            .top = floor, .floor = floor, .ceiling = floor, .slot_size = class_slot_size(size_class)};
        floor += bin_capacity(size_class);
    }
    heap->has_cache = true;
    heap->last_flush = os_milliseconds();
    store_relaxed(&heap->claimed, true);
    atomic_push(&heaps, heap);
    return heap;
}

struct thread_heap *thread_heap_first(void)
{
    return load_acquire(&heaps);
}

bool thread_heap_claim_orphan(struct thread_heap *heap)
{
    return !load_relaxed(&heap->claimed) && !atomic_exchange(&heap->claimed, true);
}

void thread_heap_abandon(struct thread_heap *heap)
{
    store_release(&heap->claimed, false);
}

void thread_heap_drop_cache(struct thread_heap *heap)
{
    if (heap->has_cache)
        heap->has_cache = !decommit_pages(cache_of(heap), cache_bytes(), cache_bytes());
}

static struct thread_heap *claim_heap(void)
{
    struct thread_heap *heap = thread_heap_first();
    while (heap && !thread_heap_claim_orphan(heap))
        heap = heap->next;
    if (!heap)
        return create_heap();
    if (!heap->has_cache)
        heap->has_cache = commit_pages(cache_of(heap), cache_bytes(), cache_bytes());
    if (heap->has_cache)
        return heap;
    thread_heap_abandon(heap);
    return NULL;
}

static void set_current_heap(struct thread_heap *heap)
{
    thread_slot_set(this_threads_heap, heap);
    quick_slot_set(heap);
}

struct thread_heap *thread_heap_enter(void)
{
    struct thread_heap *own = current_heap();
    if (likely(thread_heap_is_real(own)))
        return own;
    struct thread_heap *heap = claim_heap();
    if (heap && own == &not_yet_started)
        set_current_heap(heap);
    return heap;
}

void thread_heap_leave(struct thread_heap *heap)
{
    if (unlikely(heap != current_heap()))
        thread_heap_abandon(heap);
}

void heap_thread_exit(void)
{
    struct thread_heap *heap = current_heap();
    set_current_heap(&already_ended);
    if (thread_heap_is_real(heap))
        thread_heap_abandon(heap);
}
