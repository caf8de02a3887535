/* Shifts the mix of sizes and the number of threads, phase after phase, for at least the seconds given as the
 * argument. Commit must stay within one and a half times the peak of live bytes, plus CONSTANT. */
#include "support/test.h"

#include <stdlib.h>

#include "os/os.h"
#include "threads.h"

enum { MODELS = 16, PHASES_MIN = 6, SURVIVOR_SHARE = 64, SURVIVOR_PHASES = 4 };
#define CONSTANT (MODELS * 8 * MIB) /* for the spans that up to MODELS threads have in hand */

static uint32_t seconds;
static struct model models[MODELS];
static _Atomic size_t next_model;

static void work(void *seed)
{
    for (size_t index; (index = atomic_fetch_add(&next_model, 1)) < MODELS;)
        model_run(&models[index], seed, 3 * models[index].capacity);
}

static void run_threads(size_t count, uint64_t *seed)
{
    struct test_thread threads[MODELS];
    uint64_t seeds[MODELS];
    next_model = 0;
    for (size_t index = 0; index < count; index++) {
        seeds[index] = next_random(seed);
        start_thread(&threads[index], work, &seeds[index]);
    }
    for (size_t index = 0; index < count; index++)
        join_thread(&threads[index]);
}

/* Moves a few blocks of the phase to `survivors`, where they go on pinning their spans. */
static void end_phase(struct model *survivors)
{
    model_destroy(survivors);
    *survivors = model_create(MODELS * divide_up(models[0].capacity, SURVIVOR_SHARE), 1);
    struct model_block *kept = survivors->blocks;
    for (size_t index = 0; index < MODELS; index++) {
        for (size_t block = 0; block < models[index].capacity; block += SURVIVOR_SHARE) {
            *kept++ = models[index].blocks[block];
            models[index].blocks[block].start = NULL;
        }
        model_destroy(&models[index]);
    }
}

static void commit_follows_the_peak_of_live_bytes(void **state)
{
    (void)state;
    static const size_t mixes[][2] = {{60000, 128},     {1500, 64 * KIB}, {40, 8 * MIB},
                                      {30000, 2 * KIB}, {300, MIB},       {10000, 8 * KIB}};
    struct model survivors[SURVIVOR_PHASES];
    for (size_t index = 0; index < SURVIVOR_PHASES; index++)
        survivors[index] = model_create(1, 1);
    uint64_t seed = 10;
    size_t peak_live = 0;
    size_t phase = 0;
    for (uint32_t start = os_milliseconds(); phase < PHASES_MIN || os_milliseconds() - start < seconds * 1000;
         phase++) {
        const size_t *mix =
            mixes[phase < COUNT_OF(mixes) ? phase : (size_t)next_random(&seed) % COUNT_OF(mixes)];
        for (size_t index = 0; index < MODELS; index++) {
            models[index] = model_create(seconds ? mix[0] : mix[0] / 4, mix[1]);
            models[index].alone = false;
            models[index].alignment_max =
                CACHE_LINE; /* a small block with a huge alignment wastes by design */
        }
        run_threads(1 + (size_t)next_random(&seed) % MODELS, &seed);
        struct heap_totals totals = heap_totals();
        peak_live = max_size(peak_live, totals.live_bytes);
        assert_in_range(totals.peak_committed_bytes, peak_live, peak_live + peak_live / 2 + CONSTANT);
        assert_true(heap_validate());
        end_phase(&survivors[phase % SURVIVOR_PHASES]);
    }
    print_message("%u phases; peak live %u MiB; peak commit %u MiB\n", (unsigned)phase,
                  (unsigned)(peak_live / MIB), (unsigned)(heap_totals().peak_committed_bytes / MIB));
    for (size_t index = 0; index < SURVIVOR_PHASES; index++)
        model_destroy(&survivors[index]);
}

int main(int argc, char **argv)
{
    seconds = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(commit_follows_the_peak_of_live_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
