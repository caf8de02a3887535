#include "api/owner.h"

#include "base/bits.h"

#include <string.h>

void owner_reject(const void *pointer, enum block_action action, const struct call *call)
{
    struct call rejected = *call;
    rejected.action = action;
    blocks_reject(pointer, &rejected);
}

bool owner_find(void *block, enum block_action action, const struct call *call, struct owned_block *owned)
{
    *owned = (struct owned_block){.start = block};
    if (blocks_owns(block))
        return true;
    owned->heap = host_heap_of(block);
    if (owned->heap == NULL)
        owner_reject(block, action, call);
    return owned->heap != NULL;
}

size_t owner_size(const struct owned_block *block, const struct call *call)
{
    return block->heap != NULL ? host_heap_size(block->heap, block->start) : blocks_size(block->start, call);
}

void *owner_resize(const struct owned_block *block, size_t size, bool zeroed, const struct call *call)
{
    if (block->heap == NULL)
        return blocks_resize(block->start, &(struct block_request){.size = size, .zeroed = zeroed}, call);
    size_t old_size = zeroed ? host_heap_size(block->heap, block->start) : size;
    char *resized = host_heap_resize(block->heap, block->start, size, false);
    if (resized != NULL && size > old_size)
        memset(resized + old_size, 0, size - old_size);
    return resized;
}

bool owner_expand(const struct owned_block *block, size_t size, const struct call *call)
{
    if (block->heap == NULL)
        return blocks_expand(block->start, size, call);
    /* Windows' low-fragmentation heap refuses to shrink in place, which _expand counts as success. */
    return host_heap_resize(block->heap, block->start, max_size(size, 1), true) != NULL ||
           size <= host_heap_size(block->heap, block->start);
}

void owner_free(const struct owned_block *block, const struct call *call)
{
    if (block->heap != NULL)
        host_heap_free(block->heap, block->start);
    else
        blocks_free(block->start, call);
}
