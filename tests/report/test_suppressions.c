#include "base/attributes.h"
#include "report/fixture.h"
#include "report/suppressions.h"

static void patterns_match_as_in_leak_sanitizer(void **state)
{
    (void)state;
    static const struct {
        const char *pattern, *text;
        bool matches;
    } examples[] = {
        {"oo", "food", true},     {"oo", "fod", false},     {"^fo", "food", true},
        {"^oo", "food", false},   {"od$", "food", true},    {"oo$", "food", false},
        {"^food$", "food", true}, {"^foo$", "food", false}, {"^food$", "foo", false},
        {"f*d", "food", true},    {"d*f", "food", false},   {"*", "", true},
        {"^a*b$", "abab", true},  {"^ab*ab$", "ab", false}, {"a**b*", "xaybz", true},
        {"^*b", "ab", true},      {"a*$", "ab", true},      {"a$b", "a$b", true},
        {"^aa", "a", false},      {"Foo", "foo", false},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        if (pattern_matches(examples[i].pattern, examples[i].text) != examples[i].matches)
            fail_msg("'%s' against '%s'", examples[i].pattern, examples[i].text);
    }
}

/* The patterns, each followed by a semicolon, or the error. */
static const char *parsed_bytes(const char *text, size_t size)
{
    struct list list = {0};
    const char *error = suppressions_parse(&report.arena, &list, "a.supp", text, size);
    const char *patterns = "";
    for (size_t i = 0; i < list.count; i++)
        patterns =
            arena_print(&report.arena, "%s%s;", patterns, ((struct suppression *)list.items[i])->pattern);
    return error ? error : patterns;
}

#define parsed(literal) parsed_bytes(literal, sizeof(literal) - 1)

static void files_read_as_people_save_them(void **state)
{
    (void)state;
    assert_string_equal(parsed(""), "");
    assert_string_equal(parsed("leak:a\nleak:b c\n"), "a;b c;");
    assert_string_equal(parsed("\xEF\xBB\xBFleak:a\r\n\r\n\xEF\xBB\xBFleak:b c"), "a;b c;");
    assert_string_equal(parsed("leak:a\rleak:b c\r"), "a;b c;");
    assert_string_equal(parsed("# why\n \t\n  # leak:x\n\tleak: a  # why\nleak:b c \t\n"), "a;b c;");
    assert_string_equal(parsed("leak:{lambda()#1}"), "{lambda()#1};");
}

static void a_bad_line_is_named_by_number(void **state)
{
    (void)state;
    assert_string_equal(parsed("# why\r\n\r\nleak:a\r\nrace:\x1B\r\n"),
                        "a.supp:4: expected leak:PATTERN, found 'race:\\x1B'");
    assert_string_equal(parsed("\n\nleak:  # nothing\n"), "a.supp:3: there is no pattern after leak:");
    assert_contains(parsed("\xFF\xFEl\0e\0a\0k\0:\0a\0"), "save it as UTF-8");
}

/* Makes a direct leak of 1 << N bytes in each stack N, and returns the stacks that are suppressed as bits. */
static uint64_t suppressed_by(const char *suppressions)
{
    report_release(&report);
    struct stream stream = sample_process(1);
    for (uint32_t stack = IN_PARSE; stack <= IN_NO_MODULE; stack++)
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, stack, 1U << stack);
    report_on(&stream, suppressions);
    return report.suppressed.bytes;
}

static void any_name_in_the_stack_may_match(void **state)
{
    (void)state;
    assert_int_equal(suppressed_by("leak:nothing"), 0);
    assert_int_equal(suppressed_by("leak:^parse$"), 1 << IN_PARSE);
    assert_int_equal(suppressed_by("leak:copy_name"), 1 << IN_PARSE);
    assert_int_equal(suppressed_by("leak:^PARSE$"), 0);
    assert_int_equal(suppressed_by("leak:app::load"), 1 << IN_VECTOR);
    assert_int_equal(suppressed_by("leak:SRC\\*.cpp"), 1 << IN_VECTOR);
    assert_int_equal(suppressed_by("leak:c:/src/main.c"), 1 << IN_PARSE | 1 << IN_MAIN | 1 << IN_VECTOR);
    assert_int_equal(suppressed_by("leak:^main.c:55$"), 1 << IN_VECTOR);
    assert_int_equal(suppressed_by("leak:^plugin.dll$"), 1 << IN_PLUGIN);
    assert_int_equal(suppressed_by("leak:plugin.dll+0xADD"), 1 << IN_PLUGIN);
    assert_int_equal(suppressed_by("leak:add\nleak:mainCRTStartup\nleak:crtheapd"), 0);
    assert_int_equal(suppressed_by("leak:plugin_init\nleak:_strdup"), 1 << IN_PLUGIN | 1 << IN_PARSE);
    assert_contains(rendered(&report, write_warnings),
                    "crtheap: leak:_strdup suppressed 2 bytes in 1 block\n");
}

static void ready_made_suppressions_are_narrow_and_work(void **state)
{
    (void)state;
    suppressed_by("");
    struct arena kept = {0};
    const char *printed = arena_print(&kept, "%s", rendered(&report, write_suppressions));
    assert_contains(printed, "# direct leak: 2 bytes in 1 block\nleak:^copy_name$\n");
    assert_contains(printed, "\nleak:^Main.c:5$\n");
    assert_contains(printed, "\nleak:^app::load(char const*)$\n");
    assert_contains(printed, "\nleak:^Plugin.DLL+0x17$\n");
    suppressed_by(printed);
    assert_string_equal(
        summary(), "crtheap: no findings in 100 allocations, 6 suppressed leaks (126 bytes in 6 blocks)\n");
    arena_release(&kept);
}

static void what_only_suppressed_leaks_hold_is_suppressed(void **state)
{
    (void)state;
    static const struct {
        const char *suppressions;
        uint64_t leaked;
    } examples[] = {{"leak:parse\nleak:load", 0}, {"leak:parse", 2 + 4}, {"leak:plugin", 1 + 2}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct stream stream = sample_process(1);
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_PARSE, 1);
        stream_add_leak(&stream, FINDING_DIRECT_LEAK, IN_VECTOR, 2);
        stream_add_leak(&stream, FINDING_INDIRECT_LEAK, IN_PLUGIN, 4);
        report_on(&stream, examples[i].suppressions);
        assert_int_equal(report.leaks.bytes, examples[i].leaked);
        report_release(&report);
    }
}

static void faults_cannot_be_suppressed(void **state)
{
    (void)state;
    struct stream stream = sample_process(1);
    stream_add_finding(&stream,
                       (struct findings_finding){.kind = FINDING_OVERRUN, .allocation_stack = IN_PARSE});
    report_on(&stream, "leak:*");
    assert_string_equal(summary(), "crtheap: 1 error\n");
    assert_string_equal(rendered(&report, write_suppressions), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REPORT_TEST(patterns_match_as_in_leak_sanitizer),
        REPORT_TEST(files_read_as_people_save_them),
        REPORT_TEST(a_bad_line_is_named_by_number),
        REPORT_TEST(any_name_in_the_stack_may_match),
        REPORT_TEST(ready_made_suppressions_are_narrow_and_work),
        REPORT_TEST(what_only_suppressed_leaks_hold_is_suppressed),
        REPORT_TEST(faults_cannot_be_suppressed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
