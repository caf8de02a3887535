#include "model.h"

#include <stdio.h>
#include <stdlib.h>

#include "heap/heap.h"

/* Past this many bytes, one in every SPARSE_STEP is written and checked, and the last. */
enum { DENSE_BYTES = 256, SPARSE_STEP = 1024 };

#ifdef _WIN32
/* As the DLL's entry point does. Without it, the inline free declines every block. */
__attribute__((constructor)) static void reserve_quick_slot(void)
{
    quick_slot_reserve();
}
#endif

void model_expect(bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
        abort();
    }
}

uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    uint64_t mixed = (*state ^ *state >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed ^ mixed >> 29;
}

size_t random_size(uint64_t choice, size_t size_max)
{
    size_t bound = min_size((size_t)2 << (uint8_t)choice % (highest_bit(size_max) + 1), size_max);
    return 1 + (size_t)(choice >> 8) % bound;
}

void *engine_alloc(size_t size)
{
    void *block = heap_try_alloc(size);
    return block ? block : heap_alloc(size);
}

void engine_free(void *block)
{
    EXPECT(heap_try_free(block) || heap_free(block) == VERDICT_LIVE);
}

static size_t next_probe(size_t at)
{
    return at < DENSE_BYTES ? at + 1 : align_down(at, SPARSE_STEP) + SPARSE_STEP;
}

static void expect_bytes(const unsigned char *start, size_t from, size_t end, unsigned char fill)
{
    for (size_t at = from; at < end; at = next_probe(at))
        EXPECT(start[at] == fill);
}

static void fill_block(struct model_block *block, void *start, size_t size)
{
    *block = (struct model_block){start, size, (unsigned char)(block->fill % UCHAR_MAX + 1)};
    for (size_t at = 0; at < size; at = next_probe(at))
        block->start[at] = block->fill;
    block->start[size - 1] = block->fill;
}

static void check_block(const struct model_block *block)
{
    size_t size = 0;
    EXPECT(heap_size(block->start, &size) == VERDICT_LIVE && size == block->size);
    EXPECT(heap_try_size(block->start) == block->size);
    expect_bytes(block->start, 0, block->size, block->fill);
    EXPECT(block->start[block->size - 1] == block->fill);
}

static void expect_zero(const unsigned char *start, size_t from, size_t end)
{
    expect_bytes(start, from, end, 0);
    EXPECT(from >= end || start[end - 1] == 0);
}

static void allocate(const struct model *model, struct model_block *block, unsigned action, size_t size)
{
    bool zeroed = action % 4 == 1;
    size_t alignment =
        action % 4 == 2 ? min_size((size_t)1 << action / 4 % (UNIT_SHIFT + 1), model->alignment_max) : 0;
    void *start;
    if (zeroed)
        start = heap_try_alloc_zeroed(size) ?: heap_alloc_zeroed(size);
    else if (alignment)
        start = heap_try_alloc_aligned(size, alignment) ?: heap_alloc_aligned(size, alignment);
    else
        start = engine_alloc(size);
    EXPECT(start || model->may_fail);
    if (!start)
        return;
    EXPECT((uintptr_t)start % max_size(alignment, HEAP_ALIGNMENT) == 0 && heap_owns(start));
    if (zeroed)
        expect_zero(start, 0, size);
    fill_block(block, start, size);
}

static void release(const struct model *model, struct model_block *block)
{
    engine_free(block->start);
    if (model->alone)
        EXPECT(!heap_try_free(block->start) && heap_free(block->start) != VERDICT_LIVE);
    block->start = NULL;
}

static void reallocate(const struct model *model, struct model_block *block, size_t size, bool zeroed)
{
    unsigned char *start = zeroed ? NULL : heap_try_realloc(block->start, size);
    start = start ?: heap_realloc(block->start, size, zeroed);
    EXPECT(start || (model->may_fail && size > block->size));
    if (!start)
        return;
    expect_bytes(start, 0, min_size(size, block->size), block->fill);
    EXPECT(size < block->size || start[block->size - 1] == block->fill);
    if (zeroed)
        expect_zero(start, block->size, size);
    fill_block(block, start, size);
}

static void resize(struct model_block *block, size_t size)
{
    bool resized = heap_resize(block->start, size);
    EXPECT(resized || size > block->size);
    if (resized) {
        expect_bytes(block->start, 0, min_size(size, block->size), block->fill);
        fill_block(block, block->start, size);
    }
}

static void look_inside(const struct model_block *block, size_t offset)
{
    struct heap_block found;
    EXPECT(heap_find(block->start + offset, &found));
    EXPECT(found.start == block->start && found.size == block->size);
    if (offset)
        EXPECT(!heap_try_free(block->start + offset) && heap_free(block->start + offset) == VERDICT_STRAY);
}

void model_step(struct model *model, uint64_t choice)
{
    unsigned action = (uint8_t)choice;
    struct model_block *block = &model->blocks[(uint16_t)(choice >> 8) % model->capacity];
    size_t size = random_size(choice >> 24, model->size_max);
    if (!block->start) {
        allocate(model, block, action, size);
        return;
    }
    check_block(block);
    switch (action % 10) {
    case 0:
        reallocate(model, block, size, action & 16);
        break;
    case 1:
        reallocate(model, block, min_size(block->size + size / 8, model->size_max), action & 16);
        break;
    case 2:
        resize(block, size);
        break;
    case 3:
        look_inside(block, size % block->size);
        break;
    default:
        release(model, block);
    }
}

void model_run(struct model *model, uint64_t *seed, size_t steps)
{
    while (steps--)
        model_step(model, next_random(seed));
}

struct model model_create(size_t capacity, size_t size_max)
{
    return (struct model){calloc(capacity, sizeof(struct model_block)), capacity, size_max,
                          HEAP_ALIGNMENT_MAX, .alone = true};
}

void model_check(const struct model *model)
{
    for (size_t index = 0; index < model->capacity; index++)
        if (model->blocks[index].start)
            check_block(&model->blocks[index]);
}

size_t model_live_bytes(const struct model *model)
{
    size_t bytes = 0;
    for (size_t index = 0; index < model->capacity; index++)
        bytes += model->blocks[index].start ? model->blocks[index].size : 0;
    return bytes;
}

void model_check_whole_heap(const struct model *model)
{
    model_check(model);
    EXPECT(heap_validate());
    uintptr_t expected = 0;
    for (size_t index = 0; index < model->capacity; index++)
        expected += (uintptr_t)model->blocks[index].start;
    uintptr_t walked = 0;
    uintptr_t previous_end = 0;
    size_t bytes = 0;
    size_t count = 0;
    for (struct heap_block block = {0}; heap_next(block.start, &block); count++) {
        EXPECT((uintptr_t)block.start >= previous_end);
        previous_end = (uintptr_t)block.start + block.size;
        walked += (uintptr_t)block.start;
        bytes += block.size;
    }
    struct heap_totals totals = heap_totals();
    EXPECT(walked == expected && bytes == model_live_bytes(model));
    EXPECT(totals.live_bytes == bytes && totals.live_blocks == count);
}

void model_destroy(struct model *model)
{
    model_check(model);
    for (size_t index = 0; index < model->capacity; index++)
        if (model->blocks[index].start)
            release(model, &model->blocks[index]);
    free(model->blocks);
}
