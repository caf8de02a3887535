/* The guards of a debug block, and the damage that they reveal. */
#pragma once

#include "base/bits.h"
#include "debug/observer.h"

/* The front guard runs on through the slack. */
static inline unsigned char *block_front_guard(const struct debug_block *block)
{
    return (unsigned char *)(block + 1) - GUARD_LENGTH;
}

static inline size_t block_front_length(const struct debug_block *block)
{
    return (size_t)GUARD_LENGTH + block->slack;
}

static inline size_t block_rear_length(const struct debug_block *block)
{
    if (!block->placed || block->apart)
        return GUARD_LENGTH;
    uintptr_t end = (uintptr_t)block_data(block) + block->header.size;
    return align_up(end, OS_PAGE) - end;
}

/* The bytes after a record that is not placed. An empty block has room for the byte that _msize promises. */
static inline size_t block_tail(size_t size)
{
    return max_size(size, 1) + GUARD_LENGTH;
}

void block_write_guards(struct debug_block *block);

/* The first byte of a sound record that shows an overrun, an underrun or a write after free; or NULL. */
const void *block_damage(const struct debug_block *block, enum fault_kind kind);

/* What broke a record's seal: FAULT_UNDERRUN or FAULT_DAMAGED_HEADER. */
enum fault_kind block_breakage(const struct debug_block *block);

/* Whether the observer has made this engine block unreadable. */
bool block_is_hidden(const void *memory);

static inline bool observer_places_blocks(void)
{
    return debug_observer && debug_observer->place;
}

/* The sound, live block whose data starts at any address; or NULL. */
struct debug_block *block_live_at(const void *data);

ALWAYS_INLINE bool is_whole_guard(const unsigned char *guard, unsigned char fill)
{
    uint32_t word;
    __builtin_memcpy(&word, guard, sizeof word);
    return word == UINT32_MAX / UINT8_MAX * fill;
}

/* The same, quickly, for a plain block: its record starts an engine block that holds just that, the data and
 * the rear guard. NULL for any other, and if a guard is damaged. */
ALWAYS_INLINE struct debug_block *plain_block_at(const void *data)
{
    struct debug_block *block = (struct debug_block *)data - 1;
    size_t memory_size = observer_places_blocks() ? 0 : heap_try_size(block);
    if (unlikely(memory_size <= sizeof *block))
        return NULL;
    size_t size = block->header.size;
    bool sound = memory_size == sizeof *block + block_tail(size) && block->lead == 0 &&
                 block->seal == seal_of(block, size) && block->state == BLOCK_LIVE &&
                 is_whole_guard(block->header.front_guard, block_front_fill(block)) &&
                 is_whole_guard((const unsigned char *)data + size, FILL_GUARD);
    return likely(sound) ? block : NULL;
}
