#include "api/walk.h"

#include "os/thread_slot.h"

THREAD_SLOT const void *walk_position = NULL;

bool walk_stands_at(const void *address)
{
    return address != NULL && address == thread_slot_get(walk_position);
}

enum walk_step walk_next(struct block_entry *entry)
{
    const void *last = entry->start;
    if (last != NULL && !walk_stands_at(last) && blocks_find(last) != last)
        return WALK_BAD_ENTRY;
    bool found = blocks_walk(entry);
    thread_slot_set(walk_position, found ? entry->start : NULL);
    return found ? WALK_FOUND : WALK_END;
}
