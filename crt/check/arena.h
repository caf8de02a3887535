/* Memory for records that last as long as the process, named by 32-bit ids. Lock-free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/atomics.h"

enum {
    ARENA_UNIT = 8,
    ARENA_CHUNK_UNITS = 1 << 17,
    ARENA_CHUNKS = 1 << 12,
};

/* A chunk is stored once, before any id inside it is returned. */
extern _Atomic(char *) arena_chunks[ARENA_CHUNKS];

/* Zeroed memory, at most a chunk of it. Returns 0 when there is none. */
uint32_t arena_alloc(size_t size);

/* Whether one unit can be read at any value taken for an id. */
bool arena_contains(uint32_t id);

static inline void *arena_at(uint32_t id)
{
    return load_relaxed(&arena_chunks[id / ARENA_CHUNK_UNITS]) +
           (size_t)(id % ARENA_CHUNK_UNITS) * ARENA_UNIT;
}
