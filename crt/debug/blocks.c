/* The blocks of crtheapd.dll: how each is made, resized and freed. */
#include "api/blocks.h"

#include <string.h>

#include "base/attributes.h"
#include "debug/faults.h"
#include "debug/file_names.h"
#include "debug/hooks.h"
#include "debug/layout.h"
#include "debug/roster.h"
#include "debug/verify.h"

/* Below this size, a watched realloc always moves, so that stale pointers show. Above, that would be
 * quadratic. */
enum { ALWAYS_MOVED_MAX = 1024 };

/* So that the lead fits its field, and no sum below overflows. */
#define ALIGNMENT_MAX ((size_t)1 << 30)
#define DATA_SIZE_MAX ((size_t)PTRDIFF_MAX - 2 * (size_t)OS_PAGE)

/* A block to be made. */
struct order {
    const struct block_request *request;
    const struct call *call;
    int type;
    uint32_t number;
    size_t headroom; /* bytes to leave free behind it, if the engine can */
};

/* memset, but with few branches: sizes vary at random, and a loop's exit would be mispredicted each time. */
ALWAYS_INLINE void fill(void *data, unsigned char byte, size_t size)
{
    typedef unsigned char vector __attribute__((vector_size(16), aligned(1), may_alias));
    enum { SHORT = 4 * sizeof(vector), LONG = 4 * SHORT };
    if (unlikely(size < sizeof(vector) || size > LONG)) {
        memset(data, byte, size);
        return;
    }
    const vector pattern = (vector){0} + byte;
    size_t last = size - sizeof pattern;
#pragma GCC unroll 16
    for (size_t at = 0; at < LONG; at += sizeof pattern) {
        if (at == SHORT && size <= SHORT)
            return;
        *(vector *)((char *)data + min_size(at, last)) = pattern;
    }
}

ALWAYS_INLINE size_t alignment_of(const struct block_request *request)
{
    return max_size(request->alignment, HEAP_ALIGNMENT);
}

ALWAYS_INLINE void write_record(struct debug_block *block, const struct order *order)
{
    const struct call *call = order->call;
    size_t size = order->request->size;
    /* Field by field: a whole-struct assignment goes through the stack, and stalls on reading it back. */
    block->lead = 0;
    block->seal = seal_of(block, size) & SEAL_MASK;
    block->family = call->family & FAMILY_MASK;
    block->ignored = order->type == USE_IGNORE;
    block->state = BLOCK_LIVE;
    block->slack = 0;
    block->placed = block->apart = false;
    block->observed[0] = block->observed[1] = 0;
    block->header.older = block->header.newer = NULL;
    block->header.file = call->file;
    block->header.line = call->line;
    block->header.type = order->type;
    block->header.size = size;
    block->header.request = (long)order->number;
    __builtin_memset(block->header.front_guard, block_front_fill(block), GUARD_LENGTH);
    if (call->file && !load_relaxed(&file_names_in_use))
        store_relaxed(&file_names_in_use, true);
}

static void *take_memory(size_t size, const struct order *order)
{
    void *(*allocate)(size_t) = order->request->zeroed ? heap_alloc_zeroed : heap_alloc;
    void *memory = order->headroom && !order->request->zeroed ? heap_alloc(size + order->headroom) : NULL;
    return memory && heap_resize(memory, size) ? memory : allocate(size);
}

/* Puts the record as close below the data as its own alignment allows. */
static struct debug_block *lay_out(struct debug_placement place, bool placed, const struct order *order)
{
    uintptr_t record_end = (uintptr_t)place.data - (place.apart ? OS_PAGE : 0);
    struct debug_block *block = (struct debug_block *)align_down(record_end, sizeof(void *)) - 1;
    uint32_t lead = (uint32_t)((char *)block - (char *)place.memory);
    write_record(block, order);
    block->lead = lead;
    *(uint32_t *)place.memory = lead;
    block->slack = record_end % sizeof(void *);
    block->placed = placed;
    block->apart = place.apart;
    block_write_guards(block);
    return block;
}

static NOINLINE struct debug_block *make_anywhere(const struct order *order)
{
    const struct block_request *request = order->request;
    size_t alignment = alignment_of(request);
    struct debug_placement place = {0};
    bool placed =
        observer_places_blocks() && debug_observer->place(request->size, alignment, request->offset, &place);
    if (!placed) {
        size_t padding = request->alignment ? alignment - 1 : 0;
        place.memory = take_memory(sizeof(struct debug_block) + padding + block_tail(request->size), order);
        if (!place.memory)
            return NULL;
        uintptr_t lowest = (uintptr_t)place.memory + sizeof(struct debug_block);
        place.data = (void *)(lowest + ((0 - lowest - request->offset) & (alignment - 1)));
    }
    struct debug_block *block = lay_out(place, placed, order);
    if (placed || !request->zeroed)
        memset(place.data, request->zeroed ? 0 : FILL_NEW, request->size);
    return block;
}

/* Aligning the memory aligns the data too, if the record is a multiple of the alignment long. */
static NOINLINE void *aligned_plain_memory(size_t size, const struct block_request *request)
{
    size_t alignment = request->alignment;
    if (request->offset != 0 || (sizeof(struct debug_block) & (alignment - 1)) != 0 || size > SLOT_MAX)
        return NULL;
    void *memory = heap_try_alloc_aligned(size, alignment);
    return memory ? memory : heap_alloc_aligned(size, alignment);
}

ALWAYS_INLINE struct debug_block *make(const struct order *order)
{
    const struct block_request *request = order->request;
    struct debug_block *block = NULL;
    size_t size = sizeof *block + block_tail(request->size);
    if (likely(!order->headroom && !observer_places_blocks()))
        block = likely(request->alignment == 0) ? heap_try_alloc(size) : aligned_plain_memory(size, request);
    if (unlikely(!block))
        return make_anywhere(
            &(struct order){request, order->call, order->type, order->number, order->headroom});
    write_record(block, order);
    fill(block + 1, request->zeroed ? 0 : FILL_NEW, request->size);
    __builtin_memset((char *)(block + 1) + request->size, FILL_GUARD, GUARD_LENGTH);
    return block;
}

/* Numbers the order, and asks everyone who may refuse it. `old` is the data of a block to be resized. */
ALWAYS_INLINE bool admit(struct order *order, void *old)
{
    size_t size = order->request->size;
    const struct call *call = order->call;
    order->number = roster_take_request();
    hooks_break_if_asked(order->number);
    if (likely(hooks_allow(old ? _HOOK_REALLOC : _HOOK_ALLOC,
                           &(struct block_facts){old, call->file, call->line, order->type, size,
                                                 (long)order->number}) &&
               size <= DATA_SIZE_MAX && order->request->alignment <= ALIGNMENT_MAX &&
               (order->type == USE_NORMAL || hooks_accept_type(order->type)) &&
               (!debug_observer || debug_observer->may_allocate(size, call->caller))))
        return true;
    roster_return_request(order->number);
    return false;
}

ALWAYS_INLINE void *fulfil(const struct order *order)
{
    struct debug_block *block = make(order);
    if (unlikely(!block)) {
        roster_return_request(order->number);
        return NULL;
    }
    if (debug_observer)
        debug_observer->allocated(block, order->call->caller);
    void *data = block_data(block);
    roster_add(block);
    return data;
}

bool blocks_can_align(const struct block_request *request)
{
    (void)request;
    return true;
}

void *blocks_allocate(const struct block_request *request, const struct call *call)
{
    verify_if_due();
    struct order order = {.request = request, .call = call, .type = call->block_type};
    if (unlikely(is_library_code(call->caller)) && !call->typed && call->family == FAMILY_MALLOC)
        order.type = USE_CRT;
    if (!admit(&order, NULL))
        return NULL;
    if (unlikely(!flag_is_set(_CRTDBG_ALLOC_MEM_DF)) && block_use(order.type) != USE_CRT)
        order.type = USE_IGNORE;
    return fulfil(&order);
}

static NOINLINE void keep(struct debug_block *block, const struct call *call)
{
    block->header.type = USE_FREE;
    block->state = BLOCK_KEPT;
    roster_keep(block);
    if (debug_observer)
        debug_observer->freed(block, call->caller);
}

ALWAYS_INLINE void retire(struct debug_block *block, void *data, const struct call *call)
{
    block->state = BLOCK_LEAVING;
    fill(data, FILL_FREED, block->header.size);
    /* A check on another thread must not see the next state before the fill. */
    atomic_thread_fence(memory_order_release);
    if (unlikely(flag_is_set(_CRTDBG_DELAY_FREE_MEM_DF)) && !block->ignored) {
        keep(block, call);
    } else if (debug_observer) {
        block->state = BLOCK_WITHHELD;
        roster_withhold(block);
        debug_observer->freed(block, call->caller);
    } else {
        roster_remove(block);
    }
}

void blocks_free(void *data, const struct call *call)
{
    verify_if_due();
    struct debug_block *block = inspect_block(data, ACTION_FREE, call);
    if (likely(block) && likely(hooks_allow_free(block)))
        retire(block, data, call);
}

static bool reshape(struct debug_block *block, const struct order *order)
{
    size_t size = order->request->size;
    size_t old_size = block->header.size;
    unsigned char *data = block_data(block);
    size_t below = (size_t)(data - (unsigned char *)block_memory(block));
    if (block->placed ? size > old_size : !heap_resize(block_memory(block), below + block_tail(size)))
        return false;
    if (size > old_size)
        memset(data + old_size, order->request->zeroed ? 0 : FILL_NEW, size - old_size);
    block->header.size = size;
    block->header.type = order->type;
    block->header.file = order->call->file;
    block->header.line = order->call->line;
    block->header.request = (long)order->number;
    block->seal = seal_of(block, size) & SEAL_MASK;
    block_write_guards(block);
    return true;
}

/* Runs under the block's lock. If the thread is killed here, the observer takes the block for unfinished. */
static bool resize_in_place(struct debug_block *block, const void *order)
{
    uint32_t observed = block->observed[0];
    block->observed[0] = 0;
    atomic_signal_fence(memory_order_seq_cst);
    bool resized = reshape(block, order);
    atomic_signal_fence(memory_order_seq_cst);
    block->observed[0] = observed;
    return resized;
}

static bool try_in_place(struct debug_block *block, bool may_wait, const struct order *order)
{
    if (!roster_change(block, may_wait, resize_in_place, order))
        return false;
    if (order->call->file)
        store_relaxed(&file_names_in_use, true);
    if (debug_observer)
        debug_observer->allocated(block, order->call->caller);
    return true;
}

static bool should_stay(const struct debug_block *block, const struct block_request *request)
{
    bool watched = debug_observer || flag_is_set(_CRTDBG_DELAY_FREE_MEM_DF);
    bool aligned = ((uintptr_t)block_data(block) + request->offset) % alignment_of(request) == 0;
    return aligned && !block->placed && request->size >= block->header.size / 2 &&
           !(watched && block->header.size <= ALWAYS_MOVED_MAX);
}

/* The block to be resized, if the order is admitted. An ignored block stays so, and a plain call keeps the
 * type. */
static struct debug_block *admit_resize(void *data, struct order *order)
{
    verify_if_due();
    struct debug_block *block = inspect_block(data, ACTION_RESIZE, order->call);
    if (!block)
        return NULL;
    const struct call *call = order->call;
    bool retyped = call->typed && !block->ignored && call->block_type != CALL_UNKNOWN_BLOCK;
    order->type = retyped ? call->block_type : block->header.type;
    return admit(order, data) ? block : NULL;
}

void *blocks_resize(void *data, const struct block_request *request, const struct call *call)
{
    struct order order = {.request = request, .call = call};
    struct debug_block *block = admit_resize(data, &order);
    if (!block)
        return NULL;
    if (should_stay(block, request) && try_in_place(block, false, &order))
        return data;

    /* With headroom, a block that keeps growing is copied a bounded number of times over. */
    size_t old_size = block->header.size;
    order.headroom = request->size > old_size && old_size > ALWAYS_MOVED_MAX ? old_size / 2 : 0;
    void *moved = fulfil(&order);
    if (moved) {
        memcpy(moved, data, min_size(old_size, request->size));
        retire(block, data, call);
    }
    return moved;
}

bool blocks_expand(void *data, size_t size, const struct call *call)
{
    struct order order = {.request = &(struct block_request){.size = size}, .call = call};
    struct debug_block *block = admit_resize(data, &order);
    if (!block)
        return false;
    if (try_in_place(block, true, &order))
        return true;
    roster_return_request(order.number);
    return false;
}

size_t blocks_size(const void *data, const struct call *call)
{
    verify_if_due();
    struct debug_block *block = inspect_block(data, ACTION_MEASURE, call);
    if (!block)
        return BLOCK_NO_SIZE;
    if (block->header.size != 0 || call->typed || family_is_aligned(call->family))
        return block->header.size;

    /* The release heap's empty block has one byte, which a program that has asked may use. */
    const struct block_header *header = &block->header;
    const struct order one_byte = {&(struct block_request){.size = 1},
                                   &(struct call){.file = header->file, .line = header->line}, header->type,
                                   (uint32_t)header->request, 0};
    roster_change(block, true, resize_in_place, &one_byte);
    return header->size;
}
