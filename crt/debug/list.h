/* One list of debug blocks, newest first, in Microsoft's layout. The caller holds the list's lock.
 *
 * The `older` links are whole after every store, so a list outlives a thread that is killed while changing
 * it: list_mend() derives the rest. */
#pragma once

#include "base/atomics.h"
#include "debug/block.h"

struct block_list {
    struct block_header *newest;
};

/* The link that would lead to the block if it were in the list. */
static inline struct block_header **list_link_to(struct block_list *list, const struct debug_block *block)
{
    return block->header.newer ? &block->header.newer->older : &list->newest;
}

/* Request numbers wrap around, so only near ones compare rightly. Those that arrive out of order are near. */
static inline bool list_is_newer(const struct block_header *header, const struct block_header *than)
{
    return (int32_t)((uint32_t)header->request - (uint32_t)than->request) > 0;
}

/* Puts a block between two neighbours, either of which may be NULL. */
static inline void list_put(struct block_list *list, struct debug_block *block, struct block_header *newer,
                            struct block_header *older)
{
    block->header.newer = newer;
    block->header.older = older;
    atomic_signal_fence(memory_order_seq_cst);
    *list_link_to(list, block) = &block->header;
    if (older)
        older->newer = &block->header;
}

/* A neighbour whose record is overwritten cannot confirm the link, and is not asked to. */
static inline bool list_has_link_to(struct block_list *list, const struct debug_block *block)
{
    const struct debug_block *newer = block_of_header(block->header.newer);
    return *list_link_to(list, block) == &block->header || (newer && !block_is_sealed(newer));
}

/* Does nothing to a block that is in no list. */
static inline void list_remove(struct block_list *list, struct debug_block *block)
{
    if (!list_has_link_to(list, block))
        return;
    *list_link_to(list, block) = block->header.older;
    if (block->header.older)
        block->header.older->newer = block->header.newer;
    atomic_signal_fence(memory_order_seq_cst);
    block->header.older = block->header.newer = NULL;
}

/* Puts a block in its place by request number, which lies beyond `after` if that is not NULL. */
void list_insert(struct block_list *list, struct debug_block *block, struct debug_block *after);

/* The block that follows `block`, or the newest for NULL. Damaged links are never followed. */
struct debug_block *list_next(const struct block_list *list, const struct debug_block *block);

/* Whether any address is that of a sound record in this list. */
bool list_holds(struct block_list *list, const struct debug_block *block);

/* Moves every block of `source` into `list`, which is shard number `shard`. */
void list_absorb(struct block_list *list, uint8_t shard, struct block_list *source);

void list_mend(struct block_list *list, uint8_t shard);
