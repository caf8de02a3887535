/* Repeats the calls that a real program made. At a larger scale, that many copies of it take turns. */
#include "base/bits.h"
#include "common/basics.h"
#include "common/memory.h"
#include "recorder/trace.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

#include <io.h>
#include <string.h>

enum { EVENTS_PER_TURN = 1000 };

struct replay {
    struct trace_event *events;
    size_t event_count, slot_count, copies;
    uint8_t **blocks; /* slot_count for each copy; all null between batches */
};

static void read_trace(struct replay *replay, const char *path)
{
    FILE *file = open_file(path, L"rb");
    char magic[TRACE_MAGIC_SIZE];
    if (fread(magic, sizeof magic, 1, file) != 1 || memcmp(magic, TRACE_MAGIC, sizeof magic) != 0)
        fail("%s is not a trace", path);
    size_t bytes = (size_t)_filelength(_fileno(file)) - sizeof magic;
    size_t count = bytes / sizeof *replay->events;
    if (count == 0 || count > TRACE_MAX_EVENTS || bytes % sizeof *replay->events != 0)
        fail("%s is damaged", path);
    replay->events = allocate_table(count, sizeof *replay->events);
    replay->event_count = fread(replay->events, sizeof *replay->events, count, file);
    if (replay->event_count != count)
        fail("cannot read %s", path);
    fclose(file);
}

/* Also proves that the trace is consistent, which spares the replay from asking. */
static size_t count_slots(const struct replay *replay, const char *path)
{
    bool *is_live = allocate_table(replay->event_count, sizeof *is_live);
    size_t slot_count = 0;
    for (size_t i = 0; i < replay->event_count; i++) {
        struct trace_event event = replay->events[i];
        bool needs_block = event.call == TRACE_REALLOC || event.call == TRACE_FREE;
        if (event.slot > i || is_live[event.slot] != needs_block ||
            (event.size == 0) != (event.call == TRACE_FREE))
            fail("%s is damaged at call %zu", path, i);
        is_live[event.slot] = event.call != TRACE_FREE;
        slot_count = max_size(slot_count, (size_t)event.slot + 1);
    }
    return slot_count;
}

static void *prepare_replay(const struct job *job)
{
    if (!job->trace)
        fail("a replay needs --trace");
    struct replay *replay = allocate_table(1, sizeof *replay);
    read_trace(replay, job->trace);
    replay->slot_count = count_slots(replay, job->trace);
    replay->copies = job->scale;
    replay->blocks = allocate_table(replay->slot_count * replay->copies, sizeof *replay->blocks);
    return replay;
}

/* Blocks may be too small for a stamp, so their first and last bytes hold the low byte of their slot. */
ALWAYS_INLINE uint8_t *checked(uint8_t *block, size_t slot)
{
    if (unlikely(*block != (uint8_t)slot))
        fail_check(block);
    return block;
}

ALWAYS_INLINE void play(struct trace_event event, uint8_t **blocks)
{
    uint8_t *block = NULL;
    if (event.call == TRACE_FREE) {
        heap.free(checked(blocks[event.slot], event.slot));
    } else {
        if (likely(event.call == TRACE_MALLOC))
            block = allocated(heap.malloc(event.size), event.size);
        else if (event.call == TRACE_CALLOC)
            block = checked(allocated(heap.calloc(1, event.size), event.size), 0);
        else
            block = checked(allocated(heap.realloc(blocks[event.slot], event.size), event.size), event.slot);
        block[0] = block[event.size - 1] = (uint8_t)event.slot;
    }
    blocks[event.slot] = block;
}

static size_t free_survivors(const struct replay *replay, uint8_t **blocks)
{
    size_t freed = 0;
    for (uint32_t slot = 0; slot < replay->slot_count; slot++) {
        if (blocks[slot]) {
            heap.free(checked(blocks[slot], slot));
            blocks[slot] = NULL;
            freed++;
        }
    }
    return freed;
}

static size_t replay_trace(void *state)
{
    const struct replay *replay = state;
    const struct trace_event *events = replay->events;
    for (size_t first = 0; first < replay->event_count; first += EVENTS_PER_TURN) {
        size_t end = min_size(first + EVENTS_PER_TURN, replay->event_count);
        for (size_t copy = 0; copy < replay->copies; copy++) {
            uint8_t **blocks = replay->blocks + copy * replay->slot_count;
            for (size_t i = first; i < end; i++)
                play(events[i], blocks);
        }
    }
    size_t calls = replay->event_count * replay->copies;
    for (size_t copy = 0; copy < replay->copies; copy++)
        calls += free_survivors(replay, replay->blocks + copy * replay->slot_count);
    return calls;
}

const struct workload replay_workload = {
    .name = "replay",
    .title = "replay",
    .prepare = prepare_replay,
    .batch = replay_trace,
    .warm_batches = 1,
};
