/* The benchmark as an instrument: it must notice what it claims to. Nothing here depends on how fast a heap
 * is. */
#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

#include <stdlib.h>

#define BENCH "bench.exe --rounds 1 --milliseconds 1 "

#define MIB (1024.0 * 1024)

static void assert_refused(struct run run, const char *cause)
{
    assert_exit_code(run, EXIT_FAILURE);
    assert_contains(run.err, cause);
    assert_lacks(run.out, "|");
}

static struct run run_with_quirk(const char *quirk, const char *arguments)
{
    const char *environment[] = {formatted("QUIRK=%s", quirk), NULL};
    return run_command_with(&(struct run_options){.environment = environment}, BENCH "%s \"%s\"", arguments,
                            bin_path("bench_test_heap.dll"));
}

static void the_suite_prints_tables_and_draws_a_chart(void **state)
{
    (void)state;
    struct run run =
        run_command(BENCH "--only pair,trees --chart chart.svg \"a<b=%s\"", bin_path("crtheap.dll"));
    assert_exit_code(run, 0);
    assert_contains(run.out, "| build and free trees ");
    assert_lacks(run.out, "churn");
    assert_contains(run.out, "speed, geometric mean");
    assert_contains(run.out, "Peak commit, MiB");
    const char *chart = read_file("chart.svg", NULL);
    assert_contains(chart, ">a&#60;b (");
    assert_lacks(chart, "nan");
}

static void a_heap_that_breaks_its_contract_gets_no_figure(void **state)
{
    (void)state;
    static const char cause[] = "does not hold what it should";
    assert_refused(run_with_quirk("overlap", "measure churn-small"), cause);
    assert_refused(run_with_quirk("dirty", "measure calloc"), cause);
    assert_refused(run_with_quirk("forgetful", "measure realloc"), cause);
    assert_refused(run_with_quirk("none", "measure aligned"), cause);
    assert_refused(run_with_quirk("vanish", "--only pair --heaps bench_test_heap"),
                   "pair failed on bench_test_heap");
}

struct peaks {
    double working_set, commit;
};

static struct peaks peaks_with_quirk(const char *quirk)
{
    struct run run = run_with_quirk(quirk, "measure pair");
    assert_contains(run.out, "result ");
    char *number = NULL;
    assert_true(strtod(run.out + strlen("result "), &number) > 0);
    double working_set = strtod(number, &number);
    return (struct peaks){working_set, strtod(number, NULL)};
}

static void untouched_memory_given_back_counts_as_commit_only(void **state)
{
    (void)state;
    struct peaks plain = peaks_with_quirk("none");
    struct peaks spiked = peaks_with_quirk("spike");
    assert_in_range((spiked.commit - plain.commit) / MIB, 60, 66);
    assert_true(spiked.working_set - plain.working_set < 4 * MIB);
}

static void a_recorded_trace_replays_and_a_damaged_one_is_refused(void **state)
{
    (void)state;
    enum { HEADER = 16, EVENT = 8, SUBJECT_CALLS = 3000, OTHER_CALLS = 100 };
    assert_exit_code(run_command("bench.exe record calls.trace bench_subject.exe"), 0);
    size_t size = 0;
    char *trace = read_file("calls.trace", &size);
    assert_in_range((size - HEADER) / EVENT, SUBJECT_CALLS, SUBJECT_CALLS + OTHER_CALLS);
    assert_contains(run_command(BENCH "--only replay-calls --heaps crtheap --trace calls.trace").out,
                    "| replay of calls ");

    memset(trace + HEADER, UINT8_MAX, EVENT);
    write_file("damaged.trace", trace, size);
    assert_refused(run_command(BENCH "--only replay-damaged --trace damaged.trace"), "damaged at call 0");
}

static void a_launcher_may_not_change_the_output(void **state)
{
    (void)state;
    static const char programs[] = BENCH "programs --program \"p=bench_subject.exe word\" --heaps other";
    struct run same = run_command("%s --launcher other={}.exe", programs);
    assert_exit_code(same, 0);
    assert_contains(same.out, "speed, other");
    assert_refused(run_command("%s --launcher \"other={}.exe more\"", programs),
                   "output of p (other) differs");
}

/* A misspelt export would otherwise show only as a dash. */
static void every_operator_row_finds_its_exports(void **state)
{
    (void)state;
    static const char *const rows[] = {"new-array-sized", "new-nothrow", "new-aligned-sized",
                                       "new-array-aligned-nothrow", "new-typed"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_contains(run_command(BENCH "measure call-%s crtheapd.dll", rows[i]).out, "result ");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    assert_refused(run_command("bench.exe --rounds 0"), "--rounds takes a number");
    assert_refused(run_command("bench.exe --only pair,tres"), "\"tres\"");
    assert_refused(run_command(BENCH "--only pair --heaps absent absent.dll"), "cannot load absent.dll");
    assert_refused(run_command(BENCH "measure pair kernel32.dll"), "exports no malloc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_suite_prints_tables_and_draws_a_chart),
        cmocka_unit_test(a_heap_that_breaks_its_contract_gets_no_figure),
        cmocka_unit_test(untouched_memory_given_back_counts_as_commit_only),
        cmocka_unit_test(a_recorded_trace_replays_and_a_damaged_one_is_refused),
        cmocka_unit_test(a_launcher_may_not_change_the_output),
        cmocka_unit_test(every_operator_row_finds_its_exports),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
