/* The blocks of crtheap.dll: the engine's own, with no header. */
#include "api/blocks.h"

#include "api/fault.h"
#include "base/bits.h"
#include "heap/heap.h"

#include <string.h>

/* As in Microsoft's runtime, a request for no bytes gets one. */
static size_t engine_size(size_t size)
{
    return max_size(size, 1);
}

/* The size of a live block. Anything else is reported. */
static size_t live_size(const void *block, enum block_action action)
{
    size_t size = heap_try_size(block);
    if (size != 0)
        return size;
    enum heap_verdict verdict = heap_size(block, &size);
    if (verdict == VERDICT_LIVE)
        return size;
    fault_report(action, verdict, block);
    return BLOCK_NO_SIZE;
}

bool blocks_owns(const void *address)
{
    return heap_owns(address);
}

bool blocks_is_plainly_live(const void *block)
{
    return heap_try_size(block) != 0;
}

void *blocks_find(const void *address)
{
    struct heap_block block;
    return heap_find(address, &block) ? block.start : NULL;
}

bool blocks_can_align(const struct block_request *request)
{
    return request->offset == 0 && request->size != 0 && request->alignment <= HEAP_ALIGNMENT_MAX;
}

/* A block whose size is a multiple of its alignment has that alignment, however it was made. */
static void *allocate_aligned_zeroed(size_t size, size_t alignment)
{
    void *block = heap_alloc_zeroed(align_up(size, alignment));
    if (block != NULL)
        heap_resize(block, size);
    return block;
}

void *blocks_allocate(const struct block_request *request, const struct call *call)
{
    (void)call;
    size_t size = engine_size(request->size);
    if (request->alignment <= HEAP_ALIGNMENT)
        return request->zeroed ? heap_alloc_zeroed(size) : heap_alloc(size);
    return (request->zeroed ? allocate_aligned_zeroed : heap_alloc_aligned)(size, request->alignment);
}

/* Moves a block that must, and one that would otherwise keep over twice the room it needs. */
static void *resize_aligned(void *block, size_t old_size, const struct block_request *request)
{
    size_t size = request->size;
    bool may_stay = align_down((uintptr_t)block, request->alignment) == (uintptr_t)block;
    if (may_stay && size >= old_size / 2 && heap_resize(block, size))
        return block;
    void *moved = heap_try_alloc_aligned(size, request->alignment);
    if (moved == NULL)
        moved = heap_alloc_aligned(size, request->alignment);
    if (moved == NULL)
        return may_stay && heap_resize(block, size) ? block : NULL;
    memcpy(moved, block, min_size(size, old_size));
    if (!heap_try_free(block))
        heap_free(block);
    return moved;
}

void *blocks_resize(void *block, const struct block_request *request, const struct call *call)
{
    (void)call;
    size_t old_size = live_size(block, ACTION_RESIZE);
    if (old_size == BLOCK_NO_SIZE)
        return NULL;
    /* A large block has every alignment, and the engine gives it room to grow when it moves. */
    if (request->alignment <= HEAP_ALIGNMENT || request->size > SLOT_MAX)
        return heap_realloc(block, request->size, request->zeroed);
    char *resized = resize_aligned(block, old_size, request);
    if (resized != NULL && request->zeroed && request->size > old_size)
        memset(resized + old_size, 0, request->size - old_size);
    return resized;
}

bool blocks_expand(void *block, size_t size, const struct call *call)
{
    (void)call;
    return live_size(block, ACTION_RESIZE) != BLOCK_NO_SIZE && heap_resize(block, engine_size(size));
}

void blocks_free(void *block, const struct call *call)
{
    (void)call;
    enum heap_verdict verdict = heap_free(block);
    if (verdict != VERDICT_LIVE)
        fault_report(ACTION_FREE, verdict, block);
}

size_t blocks_size(const void *block, const struct call *call)
{
    (void)call;
    return live_size(block, ACTION_MEASURE);
}

void blocks_reject(const void *pointer, const struct call *call)
{
    fault_report(call->action, VERDICT_FOREIGN, pointer);
}

bool blocks_walk(struct block_entry *entry)
{
    struct heap_block next;
    if (!heap_next(entry->start, &next))
        return false;
    *entry = (struct block_entry){next.start, next.size};
    return true;
}

bool blocks_validate(void)
{
    return heap_validate();
}

void blocks_trim(void)
{
    heap_trim();
}
