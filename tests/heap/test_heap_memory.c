/* When memory is reused and given back. Time is the fake clock's, and commit is counted outside the engine.
 */
#include "support/test.h"

#include <semaphore.h>
#include <stdlib.h>

#include "fake_os.h"
#include "threads.h"

struct pile {
    size_t bytes;
    size_t size_min;
    size_t size_max;
    void **blocks;
    size_t count;
};

#define PILE(total, least, most) ((struct pile){.bytes = (total), .size_min = (least), .size_max = (most)})

static void build_pile(void *argument)
{
    struct pile *pile = argument;
    uint64_t seed = pile->bytes;
    pile->count = 0;
    for (size_t bytes = 0, capacity = 0; bytes < pile->bytes; pile->count++) {
        if (pile->count == capacity) {
            capacity = 2 * capacity + 1;
            void **grown = realloc(pile->count ? pile->blocks : NULL, capacity * sizeof *grown);
            EXPECT(grown);
            pile->blocks = grown;
        }
        size_t size = max_size(random_size(next_random(&seed), pile->size_max), pile->size_min);
        size_t place = (size_t)next_random(&seed) % (pile->count + 1); /* shuffles as it goes */
        void *block = engine_alloc(size);
        EXPECT(block);
        pile->blocks[pile->count] = place < pile->count ? pile->blocks[place] : NULL;
        pile->blocks[place] = block;
        bytes += size;
    }
}

static void free_pile(void *argument)
{
    struct pile *pile = argument;
    for (size_t index = 0; index < pile->count; index++)
        engine_free(pile->blocks[index]);
    free(pile->blocks);
}

static size_t start_commit;

static int note_start(void **state)
{
    (void)state;
    heap_trim();
    start_commit = fake_os_committed_bytes();
    return 0;
}

#define assert_commit_grew_at_most(bytes) \
    assert_in_range(fake_os_committed_bytes(), 0, start_commit + (bytes))

static void trimming_gives_everything_back_at_once(void **state)
{
    (void)state;
    struct pile piles[] = {PILE(32 * MIB, 1, 256), PILE(224 * MIB, 1, 64 * KIB), PILE(256 * MIB, 1, 8 * MIB)};
    for (size_t index = 0; index < COUNT_OF(piles); index++)
        build_pile(&piles[index]);
    assert_in_range(heap_totals().peak_committed_bytes, 512 * MIB, 640 * MIB);
    for (size_t index = 0; index < COUNT_OF(piles); index++)
        free_pile(&piles[index]);
    heap_trim();
    assert_commit_grew_at_most(4 * MIB);
    assert_in_range(fake_os_reserved_bytes(), 0, 32 * MIB);
}

static void light_use_gives_memory_back_within_seconds(void **state)
{
    (void)state;
    struct pile piles[] = {PILE(16 * MIB, 1, 512), PILE(128 * MIB, MIB, 4 * MIB)};
    for (size_t index = 0; index < COUNT_OF(piles); index++) {
        build_pile(&piles[index]);
        free_pile(&piles[index]);
        for (int tenths = 0; tenths < 30; tenths++) {
            engine_free(engine_alloc(32));
            fake_os_advance_clock(100);
        }
        assert_commit_grew_at_most(MIB);
    }
}

static void memory_in_steady_use_is_not_given_back(void **state)
{
    (void)state;
    engine_free(engine_alloc(4 * MIB));
    fake_os_fail(0, FAIL_ONCE);
    for (int tenths = 0; tenths < 100; tenths++) {
        engine_free(engine_alloc(4 * MIB));
        fake_os_advance_clock(100);
    }
    assert_int_equal(fake_os_calls(), 0);
}

static void one_size_class_serves_another(void **state)
{
    (void)state;
    static const size_t sizes[] = {64, 200, 3000, MIB, 80, 40000, 3 * MIB};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        struct pile pile = PILE(32 * MIB, sizes[index], sizes[index]);
        build_pile(&pile);
        assert_commit_grew_at_most(42 * MIB);
        free_pile(&pile);
    }
}

/* Frees all but one in `share` of a pile's blocks. */
static void thin_pile(struct pile *pile, size_t share)
{
    for (size_t kept = pile->count / share; pile->count > kept;)
        engine_free(pile->blocks[--pile->count]);
}

static void free_memory_that_fits_no_request_is_given_back_as_the_heap_grows(void **state)
{
    (void)state;
    static const size_t sizes[] = {4 * UNIT, 20000}; /* gaps between large blocks, and inside spans */
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        struct pile old = PILE(256 * MIB, sizes[index], sizes[index]);
        build_pile(&old);
        thin_pile(&old, 4);
        struct pile new = PILE(192 * MIB, 8 * MIB, 8 * MIB);
        build_pile(&new);
        assert_commit_grew_at_most(320 * MIB);
        free_pile(&new);
        free_pile(&old);
        heap_trim();
    }
}

static void pages_between_survivors_are_given_back_and_serve_again(void **state)
{
    (void)state;
    struct model model = model_create(6000, 48 * KIB);
    model.alignment_max = 1;
    uint64_t seed = 4;
    model_run(&model, &seed, 20000);
    for (size_t index = 0; index < model.capacity; index++) {
        if (index % 8 && model.blocks[index].start) {
            engine_free(model.blocks[index].start);
            model.blocks[index].start = NULL;
        }
    }
    heap_trim();
    assert_commit_grew_at_most(2 * model_live_bytes(&model) + 4 * MIB);
    model_run(&model, &seed, 20000);
    model_check_whole_heap(&model);
    model_destroy(&model);
}

struct idler {
    struct test_thread thread;
    void (*work)(void *);
    struct pile *pile;
    sem_t done;
    sem_t may_end;
};

static void work_then_idle(void *argument)
{
    struct idler *idler = argument;
    idler->work(idler->pile);
    sem_post(&idler->done);
    sem_wait(&idler->may_end);
}

static void start_idler(struct idler *idler, void (*work)(void *), struct pile *pile)
{
    idler->work = work;
    idler->pile = pile;
    sem_init(&idler->done, 0, 0);
    sem_init(&idler->may_end, 0, 0);
    start_thread(&idler->thread, work_then_idle, idler);
    sem_wait(&idler->done);
}

static void end_idlers(struct idler *idlers, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        sem_post(&idlers[index].may_end);
        join_thread(&idlers[index].thread);
    }
}

static void commit_levels_off_when_producers_go_idle(void **state)
{
    (void)state;
    struct idler producers[16];
    struct pile pile = PILE(16 * MIB, 256, 256);
    for (size_t index = 0; index < COUNT_OF(producers); index++) {
        start_idler(&producers[index], build_pile, &pile);
        free_pile(&pile);
    }
    assert_commit_grew_at_most(24 * MIB);
    heap_trim();
    assert_commit_grew_at_most(3 * MIB);
    end_idlers(producers, COUNT_OF(producers));
}

static void commit_levels_off_when_producers_exit(void **state)
{
    (void)state;
    struct pile pile = PILE(8 * MIB, 100, 100);
    for (int round = 0; round < 16; round++) {
        run_thread(build_pile, &pile);
        free_pile(&pile);
    }
    assert_commit_grew_at_most(12 * MIB);
}

static void build_and_free_pile(void *pile)
{
    build_pile(pile);
    free_pile(pile);
}

static void an_idle_threads_bins_keep_no_large_heap_alive(void **state)
{
    (void)state;
    struct idler idler;
    start_idler(&idler, build_and_free_pile, &PILE(64 * MIB, 1, 4 * KIB));
    heap_trim();
    assert_commit_grew_at_most(2 * MIB);
    end_idlers(&idler, 1);
}

static void an_idle_thread_is_cheap(void **state)
{
    (void)state;
    static struct idler idlers[64];
    for (size_t index = 0; index < COUNT_OF(idlers); index++)
        start_idler(&idlers[index], build_and_free_pile, &PILE(1, 100, 100));
    assert_commit_grew_at_most(COUNT_OF(idlers) * 56 * KIB);
    end_idlers(idlers, COUNT_OF(idlers));
    heap_trim();
    assert_commit_grew_at_most(COUNT_OF(idlers) * 8 * KIB);
}

static void a_dead_threads_spans_are_adopted(void **state)
{
    (void)state;
    struct pile inherited = PILE(32 * MIB, 512, 512);
    run_thread(build_pile, &inherited);
    thin_pile(&inherited, 2);
    struct pile own = PILE(16 * MIB, 512, 512);
    build_pile(&own);
    assert_commit_grew_at_most(38 * MIB);
    free_pile(&own);
    free_pile(&inherited);
}

static void a_sleeping_threads_spans_pass_to_the_thread_that_frees_its_blocks(void **state)
{
    (void)state;
    struct pile inherited = PILE(32 * MIB, 512, 512);
    struct idler idler;
    start_idler(&idler, build_pile, &inherited);
    for (size_t index = 0; index < inherited.count; index++) {
        engine_free(inherited.blocks[index]);
        inherited.blocks[index] = engine_alloc(512);
    }
    assert_commit_grew_at_most(36 * MIB);
    free_pile(&inherited);
    end_idlers(&idler, 1);
}

static void runways_are_few_and_are_given_back(void **state)
{
    (void)state;
    static void *buffers[256];
    engine_free(engine_alloc(32 * MIB)); /* so that runways are cut from committed memory */
    for (size_t index = 0; index < COUNT_OF(buffers); index++)
        buffers[index] = heap_realloc(engine_alloc(20 * KIB), 40 * KIB, false);
    heap_trim();
    assert_commit_grew_at_most(COUNT_OF(buffers) * 40 * KIB + 2 * MIB);
    for (size_t index = 0; index < COUNT_OF(buffers); index++)
        engine_free(buffers[index]);
}

static void allocate_after_exit(void *pile)
{
    build_and_free_pile(pile);
    heap_thread_exit();
    build_and_free_pile(pile);
    heap_thread_exit();
}

static void threads_that_allocate_after_their_exit_cause_no_growth(void **state)
{
    (void)state;
    for (int round = 0; round < 1000; round++)
        run_thread(allocate_after_exit, &PILE(2 * KIB, 1, 200));
    assert_commit_grew_at_most(MIB);
}

static void address_space_is_used_up_and_then_reused(void **state)
{
    (void)state;
    static const size_t sizes[] = {MIB, 9 * MIB, 5000};
    for (size_t index = 0; index < COUNT_OF(sizes); index++) {
        const size_t space = 300 * MIB;
        fake_os_limit_address_space(fake_os_reserved_bytes() + space);
        static void *blocks[70000];
        size_t count = 0;
        while ((blocks[count] = engine_alloc(sizes[index])))
            count++;
        assert_in_range(count * sizes[index], space / 100 * 90, space);
        while (count)
            engine_free(blocks[--count]);
        void *huge = engine_alloc(space - 8 * MIB);
        assert_non_null(huge);
        engine_free(huge);
        fake_os_limit_address_space(SIZE_MAX);
    }
}

#define TEST(name) cmocka_unit_test_setup(name, note_start)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_size_class_serves_another),
        TEST(commit_levels_off_when_producers_go_idle),
        TEST(commit_levels_off_when_producers_exit),
        TEST(a_dead_threads_spans_are_adopted),
        TEST(a_sleeping_threads_spans_pass_to_the_thread_that_frees_its_blocks),
        TEST(runways_are_few_and_are_given_back),
        TEST(an_idle_threads_bins_keep_no_large_heap_alive),
        TEST(an_idle_thread_is_cheap),
        TEST(threads_that_allocate_after_their_exit_cause_no_growth),
        TEST(light_use_gives_memory_back_within_seconds),
        TEST(memory_in_steady_use_is_not_given_back),
        TEST(trimming_gives_everything_back_at_once),
        TEST(address_space_is_used_up_and_then_reused),
        TEST(free_memory_that_fits_no_request_is_given_back_as_the_heap_grows),
        TEST(pages_between_survivors_are_given_back_and_serve_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
