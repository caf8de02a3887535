/* Questions about one address, and the walk of _heapwalk. All go by look-up, so any address is safe. */
#include <crtdbg.h>

#include "api/blocks.h"
#include "api/host.h"
#include "debug/hooks.h"
#include "debug/layout.h"
#include "debug/roster.h"

bool blocks_owns(const void *address)
{
    return heap_owns(address);
}

bool blocks_is_plainly_live(const void *block)
{
    return plain_block_at(block) != NULL;
}

void *blocks_find(const void *address)
{
    const struct debug_block *block = block_holding(address);
    if (!block || block->state != BLOCK_LIVE)
        return NULL;
    unsigned char *data = block_data(block);
    return (uintptr_t)address - (uintptr_t)data < max_size(block->header.size, 1) ? data : NULL;
}

static bool step(struct block_entry *entry)
{
    for (struct heap_block memory = {.start = entry->start}; heap_next(memory.start, &memory);) {
        const struct debug_block *block = block_in(memory);
        if (block && block->state == BLOCK_LIVE) {
            *entry = (struct block_entry){block_data(block), block->header.size};
            return true;
        }
    }
    return false;
}

bool blocks_walk(struct block_entry *entry)
{
    roster_open();
    bool found = step(entry);
    roster_close();
    return found;
}

void blocks_trim(void)
{
    /* Completes any free that was left in a queue. */
    roster_open();
    roster_close();
    heap_trim();
}

int _CrtIsValidPointer(const void *address, unsigned size, int writable)
{
    (void)size, (void)writable;
    return address != NULL;
}

int _CrtIsValidHeapPointer(const void *data)
{
    return heap_owns(data) ? block_live_at(data) != NULL : host_heap_of(data) != NULL;
}

int _CrtIsMemoryBlock(const void *data, unsigned size, long *request, char **file, int *line)
{
    const struct debug_block *block = block_live_at(data);
    bool matches = block && block->header.size == size;
    const struct block_facts facts = matches ? facts_of(block) : (struct block_facts){0};
    if (request)
        *request = facts.request;
    if (file)
        *file = (char *)facts.file;
    if (line)
        *line = facts.line;
    return matches;
}

int _CrtReportBlockType(const void *data)
{
    const struct debug_block *block = block_holding(data);
    bool is_listed = block && (block->state == BLOCK_LIVE || block->state == BLOCK_KEPT);
    return is_listed && block_data(block) == data ? block->header.type : -1;
}

void _CrtSetDbgBlockType(void *data, int type)
{
    struct debug_block *block = block_live_at(data);
    if (block && hooks_accept_type(type))
        block->header.type = type;
}
