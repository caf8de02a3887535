/* Allocating, freeing and resizing, wherever the inline paths decline. */
#include "heap/heap.h"

#include <string.h>

#include "heap/large.h"
#include "heap/queue.h"
#include "heap/reclaim.h"
#include "heap/refill.h"
#include "heap/runway.h"

/* A block that outgrows its place gets half as much again, so that all its moves copy a multiple of its size.
 */
enum { HEADROOM_FROM = 256, HEADROOM_SHARE = 2 };

/* Returns NULL if the OS refused. */
ALWAYS_INLINE void *take_block(struct thread_heap *heap, size_t size, size_t room, bool zeroed)
{
    unsigned size_class = class_of(room);
    struct bin *bin = &heap->bins[size_class];
    if (bin_is_empty(bin) && unlikely(!refill_bin(heap, size_class)))
        return NULL;
    bool needs_zeroing = zeroed && (bin->top != bin->floor || !bin->current->found_zero);
    struct cached_slot slot = bin_take(bin);
    char *block = slot.block;
    slot_state *state = slot.state;
    if (room > SMALL_MAX) {
        state_set_sized(state, medium_size_word(state), size);
    } else if (room == size) {
        state_set_snug(state, size);
    } else {
        const struct span *span = span_find(block);
        span_set_block_size(span, (size_t)(state - span->states), size);
    }
    return needs_zeroing ? memset(block, 0, size) : block;
}

static void *attempt(size_t size, size_t room, bool zeroed)
{
    struct thread_heap *heap = thread_heap_enter();
    if (!heap)
        return NULL;
    if (room > SLOT_MAX || must_look_at_clock(heap))
        reclaim_tick(heap);
    void *block =
        room > SLOT_MAX ? large_alloc(heap, size, room, zeroed) : take_block(heap, size, room, zeroed);
    thread_heap_leave(heap);
    return block;
}

static NOINLINE void *allocate_slowly(size_t size, size_t room, bool zeroed)
{
    void *block = attempt(size, room, zeroed);
    if (likely(block))
        return block;
    heap_trim();
    return attempt(size, room, zeroed);
}

/* A block of `size` bytes in a place that could hold `room`. */
ALWAYS_INLINE void *allocate(size_t size, size_t room, bool zeroed)
{
    struct thread_heap *heap = current_heap();
    if (unlikely(room > SLOT_MAX || !thread_heap_is_real(heap) || must_look_at_clock(heap)))
        return allocate_slowly(size, room, zeroed);
    void *block = take_block(heap, size, room, zeroed);
    return likely(block) ? block : allocate_slowly(size, room, zeroed);
}

void *heap_alloc(size_t size)
{
    return allocate(size, size, false);
}

void *heap_alloc_zeroed(size_t size)
{
    return allocate(size, size, true);
}

void *heap_alloc_aligned(size_t size, size_t alignment)
{
    /* Spans start on a unit, so a slot is as aligned as its size. */
    return allocate(size, size <= SLOT_MAX ? align_up(size, alignment) : size, false);
}

struct place {
    struct span *span;
    size_t slot;
    uint8_t state;
};

ALWAYS_INLINE enum heap_verdict locate(const void *block, struct place *place)
{
    struct span *span = place->span = span_find(block);
    if (unlikely(!span))
        return VERDICT_FOREIGN;
    if (unlikely(span == &no_span))
        return (uintptr_t)block % GRANULE ? VERDICT_STRAY : VERDICT_FREED;
    if (unlikely(!span_slot_at(span, block, &place->slot) || place->slot >= span->slot_count))
        return VERDICT_STRAY;
    place->state = load_relaxed(&span->states[place->slot]);
    return likely(state_is_live(place->state)) ? VERDICT_LIVE : VERDICT_FREED;
}

static NOINLINE enum heap_verdict wake(struct span *span)
{
    struct thread_heap *heap = current_heap();
    queue_note_free(span, thread_heap_is_real(heap) ? heap : NULL);
    reclaim_after_free(false);
    return VERDICT_LIVE;
}

static NOINLINE enum heap_verdict end_large(struct span *span)
{
    large_free(span);
    reclaim_after_free(true);
    return VERDICT_LIVE;
}

enum heap_verdict heap_free(void *block)
{
    struct place place;
    enum heap_verdict verdict = locate(block, &place);
    if (unlikely(verdict != VERDICT_LIVE))
        return verdict;
    struct span *span = place.span;
    slot_state *state = &span->states[place.slot];
    bool large = span->size_class == CLASS_LARGE; /* read now: our free may be the span's last */
    struct thread_heap *heap = current_heap();
    if (load_relaxed(&span->owner) == heap) {
        if (bin_try_push(&heap->bins[span->size_class], block, state))
            return VERDICT_LIVE;
        store_release(state, STATE_FREE);
    } else if (unlikely(!atomic_compare_exchange_strong(state, &place.state, STATE_FREE))) {
        return VERDICT_FREED; /* another thread freed it at the same moment */
    }
    if (large)
        return end_large(span);
    return likely(atomic_load(&span->signal) == SPAN_FREED) ? VERDICT_LIVE : wake(span);
}

enum heap_verdict heap_size(const void *block, size_t *size)
{
    struct place place;
    enum heap_verdict verdict = locate(block, &place);
    if (likely(verdict == VERDICT_LIVE))
        *size = span_block_size(place.span, place.slot, place.state);
    return verdict;
}

ALWAYS_INLINE bool resize_in_place(const struct place *place, char *block, size_t old_size, size_t size,
                                   bool zeroed)
{
    if (place->span->size_class == CLASS_LARGE)
        return large_resize(place->span, size, zeroed);
    if (size > place->span->slot_size)
        return false;
    span_set_block_size(place->span, place->slot, size);
    if (zeroed && size > old_size)
        memset(block + old_size, 0, size - old_size);
    return true;
}

bool heap_resize(void *block, size_t size)
{
    struct place place;
    return locate(block, &place) == VERDICT_LIVE && resize_in_place(&place, block, size, size, false);
}

/* Worth one attempt, and no emptying of the caches. */
static NOINLINE void *allocate_with_runway(size_t size, size_t room, bool zeroed)
{
    void *block =
        room <= PTRDIFF_MAX && runway_is_vacant() ? attempt(size, room + RUNWAY_BYTES, zeroed) : NULL;
    if (block)
        large_make_runway(span_find(block), room);
    return block;
}

static void *move(void *block, size_t old_size, size_t size, bool zeroed)
{
    bool growing = size > old_size && old_size >= HEADROOM_FROM;
    size_t room = growing ? max_size(size, old_size + old_size / HEADROOM_SHARE) : size;
    bool deserves_runway = growing && size >= RUNWAY_FROM && old_size >= RUNWAY_FROM / 2;
    void *moved = unlikely(deserves_runway) ? allocate_with_runway(size, room, zeroed) : NULL;
    if (likely(!moved))
        moved = allocate(size, room, zeroed);
    if (unlikely(!moved) && room > size)
        moved = allocate_slowly(size, size, zeroed);
    if (unlikely(!moved))
        return NULL;
    memcpy(moved, block, min_size(old_size, size));
    if (!heap_try_free(block))
        heap_free(block);
    return moved;
}

/* A large block counts as filling a slot, so that one which wavers in size is not moved to and fro. */
static size_t capacity_of(const struct span *span, size_t size)
{
    return span->size_class == CLASS_LARGE ? min_size(max_size(size, RUNWAY_FROM), SLOT_MAX)
                                           : span->slot_size;
}

void *heap_realloc(void *block, size_t size, bool zeroed)
{
    struct place place;
    if (unlikely(locate(block, &place) != VERDICT_LIVE))
        return NULL;
    size_t old_size = span_block_size(place.span, place.slot, place.state);
    bool wasteful = size < old_size && slot_is_wasted(capacity_of(place.span, old_size), size);
    if (!wasteful && resize_in_place(&place, block, old_size, size, zeroed))
        return block;
    void *moved = move(block, old_size, size, zeroed);
    /* The failed move has emptied the caches, which may have made room to grow. */
    return moved || !resize_in_place(&place, block, old_size, size, zeroed) ? moved : block;
}
