/* What the engine promises about blocks, on one thread. */
#include "support/test.h"

#include "fake_os.h"
#include "heap/heap.h"
#include "heap/runway.h"
#include "model.h"
#include "os/os.h"

static void an_unused_heap_is_empty_and_owns_nothing(void **state)
{
    struct heap_block block;
    assert_false(heap_owns(NULL) || heap_owns(&block) || heap_owns((void *)UINTPTR_MAX));
    assert_false(heap_owns((void *)(UINTPTR_MAX / 2 + 1)) || heap_try_free(state));
    assert_false(heap_next(NULL, &block));
    assert_true(heap_validate());
    heap_trim();
    assert_int_equal(fake_os_committed_bytes(), 0);
}

static void random_calls_agree_with_the_model(void **state)
{
    (void)state;
    static const struct {
        size_t blocks, size_max, steps;
    } shapes[] = {{30000, 64, 150000}, {4000, 2 * KIB, 60000}, {500, 256 * KIB, 15000}, {24, 8 * MIB, 600}};
    uint64_t seed = 2027;
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        struct model model = model_create(shapes[shape].blocks, shapes[shape].size_max);
        for (int round = 0; round < 10; round++) {
            model_run(&model, &seed, shapes[shape].steps / 10);
            model_check_whole_heap(&model);
            assert_int_equal(heap_totals().committed_bytes, fake_os_committed_bytes());
            fake_os_advance_clock(300);
            if (round == 5)
                heap_trim();
        }
        model_destroy(&model);
        assert_int_equal(heap_totals().live_blocks, 0);
    }
}

static void misuse_is_told_apart(void **state)
{
    static const size_t sizes[] = {24, 1000, 5000, SLOT_MAX, SLOT_MAX + 1, 3 * MIB};
    size_t size;
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        char *neighbour = engine_alloc(sizes[index]);
        char *block = engine_alloc(sizes[index]);
        assert_int_equal(heap_free(block + GRANULE), VERDICT_STRAY);
        assert_int_equal(heap_free(block), VERDICT_LIVE);
        assert_int_equal(heap_free(block), VERDICT_FREED);
        assert_int_equal(heap_free(block + 1), VERDICT_STRAY);
        assert_int_equal(heap_size(block, &size), VERDICT_FREED);
        assert_false(heap_try_size(block) || heap_try_realloc(block, sizes[index]) || heap_resize(block, 1));
        assert_null(heap_realloc(block, 1, false));
        assert_false(heap_find(block, &(struct heap_block){0}));
        engine_free(neighbour);
    }
    assert_int_equal(heap_free(NULL), VERDICT_FOREIGN);
    assert_int_equal(heap_free(state), VERDICT_FOREIGN);
}

static void the_unused_end_of_a_span_is_no_slot(void **state)
{
    (void)state;
    char *block = engine_alloc(48);
    const struct span *span = map_find(block);
    char *end = span->start + (size_t)span->slot_count * span->slot_size;
    assert_ptr_equal(map_find(end), span);
    assert_false(heap_try_free(end));
    assert_int_equal(heap_free(end), VERDICT_STRAY);
    engine_free(block);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    char *large = engine_alloc(MIB);
    for (size_t size = SIZE_MAX; size > SIZE_MAX - 2 * UNIT; size -= UNIT / 4) {
        assert_false(heap_try_alloc(size) || heap_alloc(size) || heap_alloc_zeroed(size));
        assert_false(heap_try_alloc_aligned(size, 64) || heap_alloc_aligned(size, UNIT));
        assert_false(heap_resize(large, size) || heap_realloc(large, size, true));
    }
    assert_false(heap_try_alloc(0) || heap_try_alloc_aligned(8, 0) || heap_try_alloc_aligned(8, 24));
    engine_free(large);
}

static void writing_to_freed_blocks_cannot_steer_the_engine(void **state)
{
    (void)state;
    static char *blocks[5000];
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        blocks[index] = engine_alloc(40);
    for (size_t index = 0; index < COUNT_OF(blocks); index++) {
        engine_free(blocks[index]);
        memset(blocks[index], 0xAB, 40);
    }
    uint64_t seed = 3;
    struct model model = model_create(5000, 48);
    model_run(&model, &seed, 20000);
    model_check_whole_heap(&model);
    model_destroy(&model);
}

static void blocks_come_back_in_address_order(void **state)
{
    (void)state;
    static char *blocks[900];
    heap_trim();
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        blocks[index] = engine_alloc(64);
    for (size_t index = 1; index < COUNT_OF(blocks); index++)
        engine_free(blocks[index * 7 % COUNT_OF(blocks)]);
    heap_trim();
    for (size_t index = 1; index < COUNT_OF(blocks); index++) {
        blocks[index] = engine_alloc(64);
        assert_ptr_equal(blocks[index], blocks[index - 1] + 64);
    }
    for (size_t index = 0; index < COUNT_OF(blocks); index++)
        engine_free(blocks[index]);
}

static void growing_buffers_move_a_small_multiple_of_their_size(void **state)
{
    (void)state;
    /* Two take turns, so that each stands in the other's way. */
    char *buffers[] = {engine_alloc(8), engine_alloc(8)};
    size_t moved = 0;
    for (size_t size = 16; size <= 16 * MIB; size += 8) {
        for (size_t index = 0; index < COUNT_OF(buffers); index++) {
            char *grown = heap_realloc(buffers[index], size, false);
            moved += grown == buffers[index] ? 0 : size - 8;
            buffers[index] = grown;
        }
    }
    assert_in_range(moved, 1, COUNT_OF(buffers) * 4 * 16 * MIB);
    engine_free(buffers[0]);
    engine_free(buffers[1]);
}

static void a_large_block_grows_in_place_and_hides_what_it_gave_up(void **state)
{
    (void)state;
    heap_trim();
    char *block = engine_alloc(MIB);
    assert_true(heap_resize(block, 9 * MIB));
    memset(block, 0xEE, 9 * MIB);
    assert_true(heap_resize(block, 5));
    assert_ptr_equal(heap_realloc(block, 10 * MIB, true), block);
    assert_int_equal(block[4], (char)0xEE);
    assert_true(block[5] == 0 && !memcmp(block + 5, block + 6, 10 * MIB - 6));
    engine_free(block);
}

static void a_growing_buffer_is_not_hemmed_in_by_later_blocks(void **state)
{
    (void)state;
    heap_trim();
    char *buffer = heap_realloc(engine_alloc(30 * KIB), 40 * KIB, false);
    void *later[16];
    for (size_t index = 0; index < COUNT_OF(later); index++) {
        later[index] = engine_alloc(SLOT_MAX + 1);
        assert_ptr_equal(heap_realloc(buffer, (index + 1) * UNIT - KIB, false), buffer);
    }
    engine_free(buffer);
    for (size_t index = 0; index < COUNT_OF(later); index++)
        engine_free(later[index]);
}

static void a_runway_ends_when_its_block_shrinks_or_is_freed(void **state)
{
    (void)state;
    heap_trim();
    void *buffers[20];
    size_t count = 0;
    for (; runway_is_vacant(); count++) {
        assert_true(count < COUNT_OF(buffers) - 1);
        buffers[count] = heap_realloc(engine_alloc(20 * KIB), 2 * UNIT, false);
    }
    assert_true(heap_resize(buffers[0], UNIT) && runway_is_vacant());
    buffers[count++] = heap_realloc(engine_alloc(20 * KIB), 2 * UNIT, false);
    assert_false(runway_is_vacant());
    while (count)
        engine_free(buffers[--count]);
    assert_true(runway_is_vacant());
}

static void a_block_that_wavers_in_size_settles(void **state)
{
    (void)state;
    for (size_t least = 300; least < MIB; least += least / 8) {
        size_t most = least + least / 2;
        void *block = heap_realloc(engine_alloc(least), most, false);
        assert_ptr_equal(heap_realloc(block, least, false), block);
        assert_ptr_equal(heap_realloc(block, most, false), block);
        void *shrunk = heap_realloc(block, 100, false);
        assert_in_range(span_find(shrunk)->slot_size, 100, 200);
        engine_free(shrunk);
    }
}

static void the_validator_finds_damaged_metadata(void **state)
{
    (void)state;
    char *small = engine_alloc(40);
    char *medium = engine_alloc(5000);
    char *large = engine_alloc(MIB);
    struct span *spans[] = {map_find(small), map_find(medium), map_find(large)};
    size_t slots[2] = {0};
    assert_true(span_slot_at(spans[0], small, &slots[0]) && span_slot_at(spans[1], medium, &slots[1]));
    engine_free(engine_alloc(40));
    const struct cached_slot *cached = current_heap()->bins[spans[0]->size_class].top - 1;
    struct digest *digest = NULL;
    assert_true(digest_find(small, &digest));
    void *targets[] = {
        (void *)&digest->bin,
        (void *)&digest->states,
        &digest->start,
        &digest->reciprocal,
        (void *)&spans[0]->states[slots[0]],
        (void *)&spans[0]->states[spans[0]->slot_count],
        (char *)&spans[1]->sizes[slots[1]] + 1,
        &spans[0]->reciprocal,
        &spans[1]->size_class,
        (void *)&spans[2]->large_state,
        (void *)&cached->block,
        (void *)cached->state,
    };
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        *(unsigned char *)targets[index] ^= 0xC8;
        bool sound = heap_validate();
        *(unsigned char *)targets[index] ^= 0xC8;
        if (sound)
            fail_msg("damage %u went unseen", (unsigned)index);
        assert_true(heap_validate());
    }
    engine_free(small);
    engine_free(medium);
    engine_free(large);
}

#if SIZE_MAX > UINT32_MAX
static void a_vast_request_that_fails_leaves_nothing_behind(void **state)
{
    (void)state;
    heap_trim();
    size_t before = fake_os_committed_bytes();
    fake_os_limit_one_commit(1024 * MIB);
    assert_null(heap_alloc((size_t)64 << 30));
    fake_os_limit_one_commit(SIZE_MAX);
    assert_in_range(fake_os_committed_bytes(), 0, before);
}

static void blocks_work_beyond_four_gibibytes(void **state)
{
    (void)state;
    const size_t four = (size_t)4 << 30;
    char *huge = heap_alloc_zeroed(four + 100);
    assert_non_null(huge);
    huge[four + 99] = 1;
    struct heap_block found;
    assert_true(heap_find(huge + four + 99, &found) && found.start == huge && found.size == four + 100);
    assert_int_equal(heap_free(huge + four), VERDICT_STRAY);
    assert_true(heap_resize(huge, four + 200) && heap_validate());
    engine_free(huge);
    assert_false(heap_owns(huge + four));
    assert_in_range(fake_os_committed_bytes(), 0, 256 * MIB);
}

static void small_blocks_work_beyond_the_reach_of_the_digests(void **state)
{
    (void)state;
    enum { WALLS = 320, WALL = 64 * MIB }; /* narrow, to fill every gap that a region would fit */
    void *walls[WALLS];
    heap_trim();
    for (size_t index = 0; index < WALLS; index++)
        walls[index] = os_reserve(WALL);
    struct model model = model_create(2000, 8 * KIB);
    static void *fillers[4096];
    size_t count = 0;
    struct digest *digest = NULL;
    do {
        assert_true(count < COUNT_OF(fillers));
        fillers[count] = engine_alloc(SLOT_MAX);
    } while (digest_find(fillers[count++], &digest));
    model.alone = false;
    uint64_t seed = 5;
    model_run(&model, &seed, 20000);
    assert_true(heap_validate());
    model_destroy(&model);
    while (count)
        engine_free(fillers[--count]);
    assert_int_equal(heap_free(fillers[0]), VERDICT_FREED);
    for (size_t index = 0; index < WALLS; index++)
        os_release(walls[index], WALL);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unused_heap_is_empty_and_owns_nothing),
        cmocka_unit_test(random_calls_agree_with_the_model),
        cmocka_unit_test(misuse_is_told_apart),
        cmocka_unit_test(the_unused_end_of_a_span_is_no_slot),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(writing_to_freed_blocks_cannot_steer_the_engine),
        cmocka_unit_test(blocks_come_back_in_address_order),
        cmocka_unit_test(growing_buffers_move_a_small_multiple_of_their_size),
        cmocka_unit_test(a_large_block_grows_in_place_and_hides_what_it_gave_up),
        cmocka_unit_test(a_growing_buffer_is_not_hemmed_in_by_later_blocks),
        cmocka_unit_test(a_runway_ends_when_its_block_shrinks_or_is_freed),
        cmocka_unit_test(a_block_that_wavers_in_size_settles),
        cmocka_unit_test(the_validator_finds_damaged_metadata),
#if SIZE_MAX > UINT32_MAX
        cmocka_unit_test(a_vast_request_that_fails_leaves_nothing_behind),
        cmocka_unit_test(blocks_work_beyond_four_gibibytes),
        cmocka_unit_test(small_blocks_work_beyond_the_reach_of_the_digests),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
