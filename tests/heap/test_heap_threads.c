/* Threads that come and go and swap their blocks, while another walks, validates and trims. It runs on the
 * real OS layer: a lock in a fake one would order the threads, and hide races from ThreadSanitizer. */
#include "support/test.h"

#include <sched.h>

#include "os/os.h"
#include "threads.h"

enum { WORKERS = 4, MODELS = 7, GENERATIONS = 6, TURNS = 12, STEPS = 500 };

/* A hundred times the real pace, so that the timed work happens often. */
uint32_t __real_os_milliseconds(void);
uint32_t __wrap_os_milliseconds(void)
{
    return __real_os_milliseconds() * 100;
}

static struct {
    struct model model;
    _Atomic bool taken;
} shared[MODELS];

static _Atomic bool stop_watching;

static void work(void *seed)
{
    for (int turn = 0; turn < TURNS; turn++) {
        size_t index = (size_t)(next_random(seed) % MODELS);
        while (atomic_exchange_explicit(&shared[index].taken, true, memory_order_acquire))
            index = (index + 1) % MODELS;
        model_run(&shared[index].model, seed, shared[index].model.size_max > SLOT_MAX ? STEPS / 10 : STEPS);
        store_release(&shared[index].taken, false);
        if (turn == TURNS - 2)
            heap_thread_exit();
    }
}

static void watch(void *kept)
{
    do {
        bool listed = false;
        for (struct heap_block block = {0}; heap_next(block.start, &block);)
            listed |= block.start == kept;
        EXPECT(listed && heap_validate() && heap_totals().live_blocks > 0);
        heap_trim();
    } while (!load_relaxed(&stop_watching));
}

static void threads_agree_with_the_model(void **state)
{
    (void)state;
    static const size_t shapes[MODELS][2] = {{9000, 16},      {3000, 128},    {2000, KIB}, {2000, KIB},
                                             {300, 16 * KIB}, {60, SLOT_MAX}, {16, MIB}};
    for (size_t index = 0; index < MODELS; index++) {
        shared[index].model = model_create(shapes[index][0], shapes[index][1]);
        shared[index].model.alone = false;
    }
    void *kept = engine_alloc(77);
    struct test_thread watcher;
    start_thread(&watcher, watch, kept);
    struct test_thread workers[WORKERS];
    uint64_t seeds[WORKERS] = {1, 2, 3, 4};
    for (size_t started = 0; started < WORKERS * (GENERATIONS + 1); started++) {
        if (started >= WORKERS)
            join_thread(&workers[started % WORKERS]);
        if (started < WORKERS * GENERATIONS)
            start_thread(&workers[started % WORKERS], work, &seeds[started % WORKERS]);
    }
    store_relaxed(&stop_watching, true);
    join_thread(&watcher);
    engine_free(kept);
    for (size_t index = 0; index < MODELS; index++)
        model_destroy(&shared[index].model);
    assert_int_equal(heap_totals().live_blocks, 0);
}

enum { RING = 512, MESSAGES = 200000 };
static _Atomic(size_t *) ring[RING];

static void produce(void *unused)
{
    (void)unused;
    for (size_t message = 0; message < MESSAGES; message++) {
        size_t *block = engine_alloc(message % 2 ? 32 : 3000);
        *block = message;
        while (load_relaxed(&ring[message % RING]))
            sched_yield();
        store_release(&ring[message % RING], block);
    }
}

static void consume(void *parity)
{
    for (size_t message = 0; message < MESSAGES; message++) {
        if (message / 2 % 2 != (uintptr_t)parity)
            continue;
        size_t *block;
        while (!(block = load_acquire(&ring[message % RING])))
            sched_yield();
        store_relaxed(&ring[message % RING], NULL);
        EXPECT(*block == message);
        engine_free(block);
    }
}

static void no_free_from_another_thread_is_lost(void **state)
{
    (void)state;
    struct test_thread consumers[2];
    start_thread(&consumers[0], consume, (void *)0);
    start_thread(&consumers[1], consume, (void *)1);
    produce(NULL);
    join_thread(&consumers[0]);
    join_thread(&consumers[1]);
    /* A lost free would leave its span parked, where no sweep finds it. */
    heap_trim();
    assert_null(map_next(NULL));
}

enum { CONTESTED = 20000 };
static void *contested[CONTESTED];

static void free_contested(void *wins)
{
    for (size_t index = 0; index < CONTESTED; index++)
        *(size_t *)wins += heap_free(contested[index]) == VERDICT_LIVE;
}

static void of_two_frees_from_other_threads_only_one_succeeds(void **state)
{
    (void)state;
    static void *keepers[CONTESTED]; /* so that no span ends while a loser still looks at it */
    for (size_t index = 0; index < CONTESTED; index++) {
        contested[index] = engine_alloc(24);
        keepers[index] = engine_alloc(24);
    }
    struct test_thread rival;
    struct test_thread other;
    size_t wins[2] = {0};
    start_thread(&rival, free_contested, &wins[0]);
    start_thread(&other, free_contested, &wins[1]);
    join_thread(&rival);
    join_thread(&other);
    assert_int_equal(wins[0] + wins[1], CONTESTED);
    for (size_t index = 0; index < CONTESTED; index++)
        engine_free(keepers[index]);
}

static void a_held_queue_lock_does_not_block_the_owner(void **state)
{
    (void)state;
    uint64_t seed = 9;
    struct model model = model_create(3000, KIB);
    model_run(&model, &seed, 100);
    store_relaxed(&current_heap()->queues_locked, true); /* as a thread suspended in a sweep leaves it */
    model_run(&model, &seed, 20000);
    size_t settled = heap_totals().committed_bytes;
    for (int round = 0; round < 100; round++) {
        static void *blocks[500];
        for (size_t index = 0; index < COUNT_OF(blocks); index++)
            blocks[index] = engine_alloc(1000);
        for (size_t index = 0; index < COUNT_OF(blocks); index++)
            engine_free(blocks[index]);
    }
    assert_in_range(heap_totals().committed_bytes, 0, settled + 2 * MIB);
    heap_trim();
    model_check_whole_heap(&model);
    store_relaxed(&current_heap()->queues_locked, false);
    model_destroy(&model);
    heap_trim();
    assert_null(map_next(NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_agree_with_the_model),
        cmocka_unit_test(no_free_from_another_thread_is_lost),
        cmocka_unit_test(of_two_frees_from_other_threads_only_one_succeeds),
        cmocka_unit_test(a_held_queue_lock_does_not_block_the_owner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
