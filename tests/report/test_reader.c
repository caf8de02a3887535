#include "report/fixture.h"

#include <stdlib.h>

static const struct finding *finding_at(size_t index)
{
    assert_true(index < report.findings.count);
    return report.findings.items[index];
}

static void faults_come_first_then_leaks_by_kind_and_size(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_leak(&stream, FINDING_REACHABLE, IN_MAIN, 900);
    stream_add_leak(&stream, FINDING_INDIRECT_LEAK, IN_MAIN, 800);
    stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_MAIN, 5);
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_DOUBLE_FREE, .bytes = 1});
    stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_PARSE, 5000000000);
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_OVERRUN, .bytes = 2});
    report_on(&stream, "");

    const uint64_t expected[] = {1, 2, 5000000000, 5, 800, 900};
    for (size_t i = 0; i < 6; i++)
        assert_int_equal(finding_at(i)->facts.bytes, expected[i]);
    assert_string_equal(
        summary(),
        "crtheap: 2 errors, 3 leaks (5000000805 bytes in 3 blocks), 900 bytes in 1 block still reachable\n");
}

static void equal_stacks_are_grouped_across_ids_and_processes(void **state)
{
    (void)state;
    for (uint32_t id = 1; id <= 2; id++) {
        struct stream stream = {0};
        stream_add_process(&stream, id, "app.exe");
        stream_add_module(&stream, id, "app.exe");
        stream_add_module(&stream, id, "app.exe");
        stream_add_stack(&stream, id * 10, AT(id, 1), AT(id, 2));
        stream_add_stack(&stream, 3, AT(id, 1), AT(id, 3));
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, id * 10, 100);
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, 3, 1);
        stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_OVERRUN,
                                                              .fault_stack = 3,
                                                              .count = 4,
                                                              .bytes = 8,
                                                              .block = 16,
                                                              .address = 24});
        stream_add_end(&stream, FINDINGS_SCANNED, 1);
        read_stream(&report, &stream);
    }
    finish_report(&report, "");
    assert_int_equal(report.findings.count, 3);
    assert_string_equal(finding_at(0)->headline,
                        "overrun: access at offset 8 of a block of 8 bytes at 0x10 (8 times)");
    assert_string_equal(finding_at(1)->headline, "direct leak: 200 bytes in 2 blocks");
    assert_contains(rendered(&report, write_findings), "  in process 1 (app.exe)\n");
}

static void many_stacks_stay_apart(void **state)
{
    (void)state;
    enum { STACKS = 20000 };
    struct stream stream = sample_process(1);
    for (uint32_t i = 1; i <= STACKS; i++) {
        stream_add_stack(&stream, i << 8, AT(APP, 0x1000 + (i % 200)), AT(APP, 0x2000 + (i / 200)));
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, i << 8, i);
    }
    report_on(&stream, "");
    assert_int_equal(report.findings.count, STACKS);
    for (size_t i = 0; i < STACKS; i++)
        assert_int_equal(finding_at(i)->facts.bytes, STACKS - i);
}

static void a_file_cut_anywhere_never_passes_for_clean(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_end(&stream, FINDINGS_SCANNED, 1);
    for (size_t size = 0; size <= stream.size; size++) {
        report_read(&report, "a.findings", stream.bytes, size);
        finish_report(&report, "");
        assert_int_equal(strstr(summary(), "no findings") != NULL, size == stream.size);
        report_release(&report);
    }
    free(stream.bytes);
}

static void an_empty_file_beside_a_clean_one_is_not_clean(void **state)
{
    (void)state;
    report_read(&report, "empty.findings", "", 0);
    struct stream stream = sample_process(1);
    report_on(&stream, "");
    assert_string_equal(summary(), "crtheap: no leak scan in 1 of 2 processes\n");
}

static void findings_outlive_a_process_that_is_cut_off(void **state)
{
    (void)state;
    struct stream stream = sample_process(7);
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_DOUBLE_FREE});
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_OVERRUN});
    stream.size--;
    read_stream(&report, &stream);
    finish_report(&report, "");
    assert_string_equal(summary(), "crtheap: 1 error, no leak scan in 1 of 1 process\n");
    assert_string_equal(rendered(&report, write_warnings),
                        "crtheap: warning: process 7 (app.exe) was not scanned for leaks: it was terminated "
                        "or is still running\n");
}

static void damage_is_named_and_what_came_before_is_kept(void **state)
{
    (void)state;
    const struct findings_finding damaged[] = {
        {.kind = 0},
        {.kind = LAST_KIND + 1},
        {.kind = FINDING_OVERRUN, .moment = 99},
        {.kind = FINDING_OVERRUN, .access = 99},
        {.kind = FINDING_MISMATCHED_FREE, .released_by = 99},
        {.kind = FINDING_OVERRUN, .free_stack = 99},
    };
    for (size_t i = 0; i < sizeof(damaged) / sizeof(*damaged); i++) {
        struct stream stream = sample_process(1);
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_MAIN, 5);
        const char *expected = arena_print(&report.arena, "a.findings is damaged at byte %zu,", stream.size);
        stream_add_finding(&stream, damaged[i]);
        report_on(&stream, "");
        assert_contains(summary(), expected);
        assert_contains(summary(), "1 leak (5 bytes in 1 block)");
        report_release(&report);
    }
}

static void a_run_that_checked_nothing_says_so(void **state)
{
    (void)state;
    finish_report(&report, "");
    assert_contains(summary(), "nothing was checked");
    report_release(&report);

    struct stream stream = sample_process(1);
    stream_add_end(&stream, FINDINGS_SCANNED, 0);
    read_stream(&report, &stream);
    finish_report(&report, "");
    assert_contains(rendered(&report, write_warnings), "allocated nothing from the checked heap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REPORT_TEST(faults_come_first_then_leaks_by_kind_and_size),
        REPORT_TEST(equal_stacks_are_grouped_across_ids_and_processes),
        REPORT_TEST(many_stacks_stay_apart),
        REPORT_TEST(a_file_cut_anywhere_never_passes_for_clean),
        REPORT_TEST(an_empty_file_beside_a_clean_one_is_not_clean),
        REPORT_TEST(findings_outlive_a_process_that_is_cut_off),
        REPORT_TEST(damage_is_named_and_what_came_before_is_kept),
        REPORT_TEST(a_run_that_checked_nothing_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
