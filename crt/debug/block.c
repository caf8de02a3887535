/* Finds records by address, and damage in them. */
#include "debug/block.h"

#include <string.h>

#include "debug/layout.h"
#include "debug/observer.h"

const struct debug_observer *debug_observer;

bool block_is_hidden(const void *memory)
{
    return observer_places_blocks() && debug_observer->is_hidden(memory);
}

struct debug_block *block_place_in(struct heap_block memory)
{
    if (memory.size <= sizeof(struct debug_block) || block_is_hidden(memory.start))
        return NULL;
    uint32_t lead = *(const uint32_t *)memory.start;
    if (lead == NOT_A_DEBUG_BLOCK)
        return NULL;
    bool fits = lead % sizeof(void *) == 0 && lead < memory.size - sizeof(struct debug_block);
    return (struct debug_block *)((char *)memory.start + (fits ? lead : 0));
}

struct debug_block *block_in(struct heap_block memory)
{
    struct debug_block *block = block_place_in(memory);
    if (!block || !block_is_sealed(block) || block_memory(block) != memory.start)
        return NULL;
    size_t below = (size_t)(block_data(block) - (unsigned char *)memory.start);
    return below < memory.size && block->header.size < memory.size - below ? block : NULL;
}

struct debug_block *block_holding(const void *address)
{
    struct heap_block memory;
    return heap_find(address, &memory) ? block_in(memory) : NULL;
}

struct debug_block *block_live_at(const void *data)
{
    struct debug_block *block = block_holding(data);
    return block && block->state == BLOCK_LIVE && block_data(block) == data ? block : NULL;
}

static const unsigned char *first_unlike(const unsigned char *bytes, size_t length, unsigned char fill)
{
    const size_t word_of_fill = SIZE_MAX / UINT8_MAX * fill;
    size_t done = 0;
    for (size_t word; length - done >= sizeof word; done += sizeof word) {
        __builtin_memcpy(&word, bytes + done, sizeof word);
        if (word != word_of_fill)
            break;
    }
    for (; done < length; done++)
        if (bytes[done] != fill)
            return bytes + done;
    return NULL;
}

const void *block_damage(const struct debug_block *block, enum fault_kind kind)
{
    const unsigned char *data = block_data(block);
    if (kind == FAULT_UNDERRUN)
        return first_unlike(block_front_guard(block), block_front_length(block), block_front_fill(block));
    if (kind == FAULT_OVERRUN)
        return first_unlike(data + block->header.size, block_rear_length(block), FILL_GUARD);
    bool filled = block->state == BLOCK_KEPT || block->state == BLOCK_WITHHELD;
    return filled ? first_unlike(data, block->header.size, FILL_FREED) : NULL;
}

bool debug_find_damage(const struct debug_block *block, struct debug_fault *fault)
{
    for (enum fault_kind kind = FAULT_OVERRUN; kind <= FAULT_WRITE_AFTER_FREE; kind++) {
        const void *address = block_damage(block, kind);
        if (address) {
            *fault = (struct debug_fault){.kind = kind, .block = block, .address = address};
            return true;
        }
    }
    return false;
}

enum fault_kind block_breakage(const struct debug_block *block)
{
    unsigned char nearest = block->header.front_guard[GUARD_LENGTH - 1];
    return nearest == FILL_GUARD || nearest == FILL_ALIGNED ? FAULT_DAMAGED_HEADER : FAULT_UNDERRUN;
}

void block_write_guards(struct debug_block *block)
{
    memset(block_front_guard(block), block_front_fill(block), block_front_length(block));
    memset(block_data(block) + block->header.size, FILL_GUARD, block_rear_length(block));
}
