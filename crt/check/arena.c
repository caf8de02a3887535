#include "check/arena.h"

#include "base/bits.h"
#include "check/pages.h"

enum { CHUNK_SIZE = ARENA_CHUNK_UNITS * ARENA_UNIT };

_Atomic(char *) arena_chunks[ARENA_CHUNKS];
static _Atomic uint32_t first_unused = 1;

static bool provide_chunk(uint32_t index)
{
    if (index >= ARENA_CHUNKS)
        return false;
    if (load_acquire(&arena_chunks[index]) != NULL)
        return true;
    char *chunk = pages_alloc(CHUNK_SIZE);
    char *none = NULL;
    if (chunk != NULL && !atomic_compare_exchange_strong(&arena_chunks[index], &none, chunk))
        pages_free(chunk, CHUNK_SIZE);
    return chunk != NULL;
}

uint32_t arena_alloc(size_t size)
{
    uint32_t units = (uint32_t)divide_up(size, ARENA_UNIT);
    uint32_t seen = load_relaxed(&first_unused);
    for (;;) {
        uint32_t chunk = (seen + units - 1) / ARENA_CHUNK_UNITS;
        uint32_t id = (uint32_t)max_size(seen, (size_t)chunk * ARENA_CHUNK_UNITS);
        if (!provide_chunk(chunk))
            return 0;
        if (atomic_compare_exchange_weak(&first_unused, &seen, id + units))
            return id;
    }
}

bool arena_contains(uint32_t id)
{
    return id / ARENA_CHUNK_UNITS < ARENA_CHUNKS &&
           load_acquire(&arena_chunks[id / ARENA_CHUNK_UNITS]) != NULL;
}
