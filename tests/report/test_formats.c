/* What the formats say. That SARIF and JUnit are well formed is for test_schemas.py. */
#include "base/attributes.h"
#include "report/fixture.h"

static void report_on_everything(void)
{
    struct stream stream = sample_of_everything();
    read_stream(&report, &stream);
    finish_report(&report, "");
}

static void a_stack_shows_the_program_and_not_the_heap_or_start_up(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_PARSE, 2);
    stream_add_leak(&stream, FINDING_INDIRECT_LEAK, IN_PLUGIN, 1);
    report_on(&stream, "");
    assert_string_equal(rendered(&report, write_findings),
                        "\ncrtheap: direct leak: 2 bytes in 1 block\n"
                        "  allocated:\n"
                        "    #0 _strdup (ucrtbase.dll+0x10)\n"
                        "    #1 copy_name /src/names.h:7 (app.exe+0x11, inlined)\n"
                        "    #2 parse /src/parser.c:21 (app.exe+0x11)\n"
                        "    #3 main C:\\Src\\Main.c:5 (app.exe+0x12)\n"
                        "\ncrtheap: indirect leak: 1 byte in 1 block\n"
                        "  allocated:\n"
                        "    #0 near plugin_init (Plugin.DLL+0x17)\n"
                        "    #1 (Plugin.DLL+0xadd)\n\n");
}

static void every_fault_gives_its_particulars(void **state)
{
    (void)state;
    static const char *const expected[] = {
        "overrun: write at offset 10 of a block of 10 bytes at 0x1000\n  found when it was released:\n",
        "underrun: write at offset -1 of a block of 10 bytes at 0x1000\n",
        "double free: a block of 10 bytes at 0x1000\n  freed again:\n",
        "invalid free: offset 10 of a block of 10 bytes at 0x1000 is not the start of a block\n",
        "mismatched release: a block of 10 bytes at 0x1000 came from new[] and went to free\n",
        "wrong size in delete: a block of 10 bytes at 0x1000 was deleted as 4 bytes\n",
        "crash: access violation (0xC0000005): write at ",
        "allocation failed on purpose: request 4, for 10 bytes\n  requested:\n",
        "  freed:\n    #0 main C:\\Src\\Main.c:5 (app.exe+0x12)\n  allocated:\n",
        "    #0 (0x7ff000001234)\n",
    };
    report_on_everything();
    const char *text = rendered(&report, write_findings);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_contains(text, expected[i]);
}

static void a_note_does_not_fail_the_run(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_FAILED_ON_PURPOSE});
    report_on(&stream, "");
    assert_string_equal(summary(), "crtheap: no findings in 100 allocations\n");
    assert_contains(rendered(&report, write_sarif), "\"level\":\"note\"");
    assert_contains(rendered(&report, write_junit), "tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"0\"");
}

static void no_format_passes_on_controls_or_arguments(void **state)
{
    (void)state;
    report_format *const formats[] = {write_findings, write_warnings, write_suppressions, write_sarif,
                                      write_junit};
    report_on_everything();
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *text = rendered(&report, formats[i]);
        assert_null(strpbrk(text, "\x1B\xFF\x9B\xE2\xEF"));
        assert_lacks(text, "\n<a");
        assert_lacks(text, "hunter2");
    }
}

static void a_finding_is_placed_in_the_program_and_not_in_its_libraries(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_VECTOR, 1);
    stream_add_finding(&stream, (struct findings_finding){.kind = FINDING_USE_AFTER_FREE,
                                                          .moment = FINDING_AT_EVICTION,
                                                          .fault_stack = IN_MAIN,
                                                          .free_stack = IN_PARSE});
    report_on(&stream, "");
    const char *junit = rendered(&report, write_junit);
    assert_contains(junit, "name=\"direct-leak in app::load(char const*)\"");
    assert_contains(junit, "name=\"use-after-free in copy_name\"");
}

static bool refuse(void *calls, const char *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    ++*(int *)calls;
    return false;
}

static void a_refused_write_is_remembered(void **state)
{
    (void)state;
    int calls = 0;
    struct writer writer = {.sink = refuse, .context = &calls};
    for (size_t i = 0; i < WRITER_BUFFER; i++)
        writer_add(&writer, "four");
    assert_false(writer_flush(&writer));
    assert_int_equal(calls, 1);
}

static void a_name_longer_than_the_buffer_is_written_whole(void **state)
{
    (void)state;
    static char name[WRITER_BUFFER * 3];
    memset(name, 'x', sizeof(name) - 1);
    report.failure = name;
    assert_string_equal(summary(), arena_print(&report.arena, "crtheap: %s\n", name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REPORT_TEST(a_stack_shows_the_program_and_not_the_heap_or_start_up),
        REPORT_TEST(every_fault_gives_its_particulars),
        REPORT_TEST(a_note_does_not_fail_the_run),
        REPORT_TEST(no_format_passes_on_controls_or_arguments),
        REPORT_TEST(a_finding_is_placed_in_the_program_and_not_in_its_libraries),
        REPORT_TEST(a_refused_write_is_remembered),
        REPORT_TEST(a_name_longer_than_the_buffer_is_written_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
