#include "debug/list.h"

/* Whether a whole record can be read at this address. */
static bool is_readable(const struct debug_block *block)
{
    struct heap_block memory;
    return (uintptr_t)block % sizeof(void *) == 0 && heap_find(block, &memory) &&
           (uintptr_t)(block + 1) <= (uintptr_t)memory.start + memory.size;
}

/* The way past a record whose link is lost: its older neighbour still points back at it. */
static struct debug_block *search_for_older(const struct debug_block *block)
{
    for (struct heap_block memory = {0}; heap_next(memory.start, &memory);) {
        struct debug_block *candidate = block_in(memory);
        if (candidate && candidate->header.newer == &block->header)
            return candidate;
    }
    return NULL;
}

struct debug_block *list_next(const struct block_list *list, const struct debug_block *block)
{
    if (!block)
        return block_of_header(list->newest);
    struct debug_block *older = block_of_header(block->header.older);
    bool sealed = block_is_sealed(block);
    if (older ? is_readable(older) && (sealed || older->header.newer == &block->header) : sealed)
        return older;
    return search_for_older(block);
}

void list_insert(struct block_list *list, struct debug_block *block, struct debug_block *after)
{
    struct debug_block *next = list_next(list, after);
    while (next && block_is_numbered(next) && list_is_newer(&next->header, &block->header)) {
        after = next;
        next = list_next(list, after);
    }
    list_put(list, block, after ? &after->header : NULL, next ? &next->header : NULL);
}

bool list_holds(struct block_list *list, const struct debug_block *block)
{
    if (!block || block_holding(block) != block)
        return false;
    const struct debug_block *newer = block_of_header(block->header.newer);
    return (!newer || is_readable(newer)) && list_has_link_to(list, block);
}

void list_absorb(struct block_list *list, uint8_t shard, struct block_list *source)
{
    struct debug_block *previous = NULL;
    for (struct debug_block *block; (block = list_next(source, NULL)); previous = block) {
        struct debug_block *next = list_next(source, block);
        source->newest = next ? &next->header : NULL;
        if (next)
            next->header.newer = NULL;
        store_relaxed(&block->shard, shard);
        list_insert(list, block, previous);
    }
}

void list_mend(struct block_list *list, uint8_t shard)
{
    struct block_header *newer = NULL;
    for (struct debug_block *block = NULL; (block = list_next(list, block)); newer = &block->header) {
        block->header.newer = newer;
        store_relaxed(&block->shard, shard);
    }
}
