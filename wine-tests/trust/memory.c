/* Scenarios about giving memory back, running out of it, and resizing. */
#include "subject.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { PILE_MAX = 1 << 17 };
static void *pile[PILE_MAX];

static size_t build_pile(size_t bytes, size_t size_max)
{
    uint32_t seed = 8;
    size_t count = 0;
    for (size_t total = 0; total < bytes && count < PILE_MAX; count++) {
        size_t size = random_size(&seed, count % 64 ? size_max / 64 : size_max);
        pile[count] = make_block(size);
        total += size;
    }
    EXPECT(count < PILE_MAX);
    return count;
}

static void drop_pile(size_t count)
{
    for (size_t parity = 0; parity < 2; parity++)
        for (size_t index = parity; index < count; index += 2)
            drop_block(pile[index]);
}

static void giving_back(void)
{
    load_heap();
    size_t limit = private_bytes(MEM_COMMIT) + 16 * MIB;
    drop_pile(build_pile(512 * MIB, 4 * MIB));
    EXPECT(heap.heapmin() == 0 && private_bytes(MEM_COMMIT) <= limit);

    /* How soon is tested with the engine's clock under control. Here it only has to happen. */
    drop_pile(build_pile(64 * MIB, MIB));
    while (private_bytes(MEM_COMMIT) > limit) {
        drop_block(make_block(30));
        Sleep(20);
    }
}

static size_t handed_over;

static HANDLE produced;

/* Without an event to wait for, it exits after one pile. */
static DWORD WINAPI produce(void *next_turn)
{
    do
        handed_over = build_pile(8 * MIB, 64 * KIB);
    while (next_turn && SignalObjectAndWait(produced, next_turn, INFINITE, FALSE) == WAIT_OBJECT_0);
    return 0;
}

/* Two producers sleep between their turns, and every third pile comes from a thread that then exits. */
static void handing_over(void)
{
    enum { SLEEPERS = 2 };
    load_heap();
    produced = CreateEventA(NULL, FALSE, FALSE, NULL);
    HANDLE turns[SLEEPERS + 1] = {CreateEventA(NULL, FALSE, FALSE, NULL),
                                  CreateEventA(NULL, FALSE, FALSE, NULL)};
    for (int round = 0; round < 48; round++) {
        HANDLE turn = turns[round % (SLEEPERS + 1)];
        if (!turn)
            join_thread(start_thread(produce, NULL));
        else if (round < SLEEPERS ? start_thread(produce, turn) != NULL : SetEvent(turn))
            WaitForSingleObject(produced, INFINITE);
        drop_pile(handed_over);
    }
    struct crtheap_stats stats;
    heap.get_stats(&stats);
    EXPECT(stats.peak_committed_bytes <= 48 * MIB); /* of the 384 MiB that passed through */
}

static size_t take_all(void *(*allocate)(size_t))
{
    size_t count = 0;
    errno = 0;
    while ((pile[count] = allocate(MIB)))
        count++;
    EXPECT(errno == ENOMEM);
    return count;
}

static void say_count(size_t count)
{
    char line[32];
    snprintf(line, sizeof line, "%u\n", (unsigned)count);
    say(line);
}

static void exhausting_the_runtime(void)
{
    size_t count = take_all(malloc);
    free(pile[0]);
    say_count(count);
}

static void exhausting(void)
{
    load_heap();
    size_t count = take_all(heap.malloc);
    for (size_t index = 0; index < count; index++)
        heap.free(pile[index]);
    drop_block(make_block(512 * MIB));
    say_count(count);
}

static void beyond_four_gibibytes(void)
{
    load_heap();
    drop_block(make_block((size_t)UINT32_MAX + 100));
}

static void growing_in_small_steps(void)
{
    load_heap();
    size_t moved = 0;
    size_t *buffer = NULL;
    for (size_t size = 8; size <= 16 * MIB; size += 8) {
        size_t *grown = heap.realloc(buffer, size);
        moved += grown == buffer ? 0 : size - 8;
        EXPECT(grown && moved < 10 * 16 * MIB);
        buffer = grown;
        buffer[size / sizeof size - 1] = size;
    }
    for (size_t size = 8; size <= 16 * MIB; size += 8)
        EXPECT(buffer[size / sizeof size - 1] == size);
    heap.free(buffer);
}

struct soiled {
    unsigned char *bytes;
    size_t size;
};

static void expect_zero_and_soil(struct soiled *block, unsigned char *bytes, size_t size)
{
    EXPECT(bytes != NULL);
    size_t at = 0;
    while (at < size && bytes[at] == (at < block->size ? 0xEE : 0))
        at++;
    EXPECT(at == size);
    *block = (struct soiled){memset(bytes, 0xEE, size), size};
}

static void step_plain(struct soiled *block, size_t size, uint32_t action)
{
    if (action == 0) {
        heap.free(block->bytes);
        *block = (struct soiled){0};
        expect_zero_and_soil(block, heap.calloc(size, 1), size);
    } else if (action == 1 && size < block->size) {
        expect_zero_and_soil(block, heap.expand(block->bytes, size), size);
    } else if (action == 2 && size < block->size) {
        expect_zero_and_soil(block, heap.realloc(block->bytes, size), size);
    } else {
        expect_zero_and_soil(block, heap.recalloc(block->bytes, 1, size), size);
    }
}

static void stale_bytes(void)
{
    enum { BLOCKS = 32 };
    load_heap();
    struct soiled plain[BLOCKS] = {0};
    struct soiled aligned[BLOCKS] = {0};
    uint32_t seed = 9;
    for (int step = 0; step < 3000; step++) {
        size_t index = next_random(&seed) % BLOCKS;
        size_t size = 8 + random_size(&seed, 512 * KIB);
        step_plain(&plain[index], size, next_random(&seed) % 4);
        if (heap_dll) /* a redirected runtime's aligned functions are its own */
            expect_zero_and_soil(
                &aligned[index],
                heap.aligned_offset_recalloc(aligned[index].bytes, 1, size, 16U << index % 8, index % 3),
                size);
    }
}

const struct scenario memory_scenarios[] = {
    {"giving-back", giving_back},
    {"handing-over", handing_over},
    {"exhaust-runtime", exhausting_the_runtime},
    {"exhaust", exhausting},
    {"huge", beyond_four_gibibytes},
    {"growing", growing_in_small_steps},
    {"stale", stale_bytes},
    {0},
};
