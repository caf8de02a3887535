/* The faults for which people give up on a replacement heap, on both DLLs, side by side and dropped in. A
 * hang fails by the time limit of run_command. */
#include "support/files.h"
#include "support/process.h"
#include "support/test.h"

#include <stdlib.h>

static const struct way {
    const char *launcher;
    const char *dll;
} ways[] = {
    {"", "crtheap.dll"},
    {"", "crtheapd.dll"},
    {"crtheap.exe run -- ", ""},
    {"crtheap.exe check --leaks=none --quarantine=0 -- ", ""},
};

/* The debug heap fills every byte, so scenarios of gibibytes run on it one way only. */
enum { SIDE_BY_SIDE = 2, WAYS_FOR_GIBIBYTES = 3, WAYS = sizeof ways / sizeof *ways, EXITS_EACH_WAY = 30 };

static const char *play(const char *program, const char *scenario, const struct way *way)
{
    struct run run = run_command("%s\"%s\" %s %s", way->launcher, bin_path(program), scenario, way->dll);
    assert_exit_code(run, 0);
    assert_contains(run.out, "done\n");
    return run.out;
}

static void play_ways(const char *scenario, size_t first, size_t end)
{
    for (size_t way = first; way < end; way++)
        play("trust_subject.exe", scenario, &ways[way]);
}

static void every_way(void **scenario)
{
    play_ways(*scenario, 0, WAYS);
}

/* For scenarios about the moment of loading, which the launcher chooses when it is used. */
static void side_by_side(void **scenario)
{
    play_ways(*scenario, 0, SIDE_BY_SIDE);
}

static void dropped_in(void **scenario)
{
    play_ways(*scenario, SIDE_BY_SIDE, WAYS);
}

static void again_and_again(void **scenario)
{
    for (int round = 0; round < EXITS_EACH_WAY; round++)
        every_way(scenario);
}

static void allocation_works_before_our_dll_main(void **state)
{
    (void)state;
    assert_exit_code(run_command("trust_early_crtheap.exe"), 42);
    assert_exit_code(run_command("trust_early_crtheapd.exe"), 42);
}

#ifdef _WIN64
static void with_gibibytes(void **scenario)
{
    play_ways(*scenario, 0, WAYS_FOR_GIBIBYTES);
}
#else
static void the_address_space_is_used_as_fully_as_by_the_runtime(void **program)
{
    unsigned long runtime = strtoul(play(*program, "exhaust-runtime", &(struct way){"", ""}), NULL, 10);
    for (size_t way = 0; way < WAYS_FOR_GIBIBYTES; way++) {
        unsigned long ours = strtoul(play(*program, "exhaust", &ways[way]), NULL, 10);
        print_message("%lu blocks of 1 MiB; the runtime's heap gave %lu\n", ours, runtime);
        assert_in_range(ours, runtime * 95 / 100 + 1, 4096);
    }
}
#endif

#define SCENARIO(how, scenario) {.name = (scenario), .test_func = (how), .initial_state = (void *)(scenario)}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(every_way, "after-cleanup"),
        SCENARIO(every_way, "fibers"),
        SCENARIO(side_by_side, "older-thread"),
        SCENARIO(side_by_side, "slots-taken"),
        SCENARIO(side_by_side, "reloading"),
        SCENARIO(dropped_in, "dll-main"),
        cmocka_unit_test(allocation_works_before_our_dll_main),
        SCENARIO(again_and_again, "exit"),
        SCENARIO(every_way, "stopped"),
        SCENARIO(every_way, "walking"),
        SCENARIO(every_way, "giving-back"),
        SCENARIO(every_way, "handing-over"),
        SCENARIO(every_way, "growing"),
        SCENARIO(every_way, "stale"),
#ifdef _WIN64
        SCENARIO(with_gibibytes, "huge"),
#else
        SCENARIO(the_address_space_is_used_as_fully_as_by_the_runtime, "trust_subject.exe"),
        SCENARIO(the_address_space_is_used_as_fully_as_by_the_runtime, "trust_subject_large.exe"),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
