#include "check/marks.h"

#include <string.h>

#include "base/bits.h"
#include "check/live_blocks.h"
#include "check/notes.h"
#include "check/pages.h"

/* Blocks that are marked, and whose words have yet to be followed. Empty between calls. */
static struct {
    struct debug_block **blocks;
    size_t count;
    size_t capacity;
    bool overflowed;
} pending;

static COLD bool grow_pending(void)
{
    size_t capacity = max_size(2 * pending.capacity, 4 * KIB);
    struct debug_block **blocks = pages_alloc(capacity * sizeof(void *));
    if (blocks == NULL)
        return false;
    if (pending.blocks != NULL)
        memcpy((void *)blocks, (void *)pending.blocks, pending.count * sizeof(void *));
    pages_free((void *)pending.blocks, pending.capacity * sizeof(void *));
    pending.blocks = blocks;
    pending.capacity = capacity;
    return true;
}

static void push(struct debug_block *block, enum mark mark)
{
    block->observed[NOTE_MARK] = mark;
    if (pending.count < pending.capacity || grow_pending())
        pending.blocks[pending.count++] = block;
    else
        pending.overflowed = true;
}

static struct debug_block *target_of(const void *pointer, enum reach reach)
{
    struct heap_block memory;
    struct debug_block *block =
        heap_owns(pointer) && heap_find(pointer, &memory) ? live_block_in(memory) : NULL;
    if (block == NULL || reach == REACH_MEMORY)
        return block;
    size_t offset = (uintptr_t)pointer - (uintptr_t)block_data(block);
    return offset < block->header.size || offset == 0 ? block : NULL;
}

/* `leader` is the leaked block that the words were reached from, or NULL when they were reached from a root.
 */
static void visit(const void *start, size_t size, enum reach reach, const struct debug_block *leader)
{
    const char *end = (const char *)start + size;
    for (const char *word = start; word + sizeof(void *) <= end; word += sizeof(void *)) {
        const void *pointer;
        __builtin_memcpy((void *)&pointer, word, sizeof pointer);
        struct debug_block *block = target_of(pointer, reach);
        if (block == NULL || block == leader)
            continue;
        if (block->observed[NOTE_MARK] == UNMARKED)
            push(block, leader != NULL ? MARK_INDIRECT : MARK_REACHABLE);
        else if (leader != NULL && block->observed[NOTE_MARK] == MARK_DIRECT)
            block->observed[NOTE_MARK] =
                MARK_INDIRECT; /* an earlier leader, whose words have been followed */
    }
}

static void drain(const struct debug_block *leader)
{
    while (pending.count != 0) {
        const struct debug_block *block = pending.blocks[--pending.count];
        visit(block_data(block), block->header.size, REACH_DATA, leader);
    }
}

void marks_follow(const void *start, size_t size, enum reach reach)
{
    visit(start, size, reach, NULL);
    drain(NULL);
}

bool marks_finish(void)
{
    static bool scanned_before;
    struct debug_block *block;
    for (struct heap_block at = {0}; (block = live_block_after(&at)) != NULL;) {
        enum mark mark = block->observed[NOTE_MARK];
        if ((mark == UNMARKED && block_is_exempt(block)) || (mark == MARK_REACHABLE && scanned_before)) {
            push(block, MARK_REACHABLE);
            drain(NULL);
        }
    }
    for (struct heap_block at = {0}; (block = live_block_after(&at)) != NULL;) {
        if (block->observed[NOTE_MARK] == UNMARKED) {
            push(block, MARK_DIRECT);
            drain(block);
        }
    }
    scanned_before = true;
    return !pending.overflowed;
}
