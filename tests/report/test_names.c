#include "base/attributes.h"
#include "report/fixture.h"
#include "report/names.h"

struct example {
    const char *given, *expected;
};

static void check_all(char *(*convert)(struct arena *, const char *), const struct example *examples,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(convert(&report.arena, examples[i].given), examples[i].expected);
}

static void names_become_printable(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", ""},
        {"caf\xC3\xA9 \xE6\x97\xA5 \xF0\x9F\x98\x80", "caf\xC3\xA9 \xE6\x97\xA5 \xF0\x9F\x98\x80"},
        {"\x1B[31m\r\n\t\x7F", "\\x1B[31m\\x0D\\x0A\\x09\\x7F"},
        {"\xC2\x9B \xE2\x80\xAE \xE2\x81\xA6 \xEF\xBF\xBE", "\\u009B \\u202E \\u2066 \\uFFFE"},
        {"Latin-1 \xE9!", "Latin-1 \\xE9!"},
        {"overlong \xC0\xAF", "overlong \\xC0\\xAF"},
        {"surrogate \xED\xA0\x80", "surrogate \\xED\\xA0\\x80"},
        {"too high \xF4\x90\x80\x80", "too high \\xF4\\x90\\x80\\x80"},
        {"cut \xE6\x97", "cut \\xE6\\x97"},
    };
    check_all(name_printable, examples, COUNT_OF(examples));
}

static void paths_lose_their_dots(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"/p/build/../src/./a.c", "/p/src/a.c"},
        {"C:\\p\\b\\c\\..\\..\\a.c", "C:\\p\\a.c"},
        {"./a.c", "a.c"},
        {"../../a.c", "../../a.c"},
        {"b/../../a.c", "../a.c"},
        {"/../a.c", "/../a.c"},
        {"C:\\..\\a.c", "C:\\..\\a.c"},
        {"\\\\server\\share\\..a\\.b", "\\\\server\\share\\..a\\.b"},
    };
    check_all(path_simplified, examples, COUNT_OF(examples));
}

static void paths_become_uris(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"/src/a b#1%.c", "file:///src/a%20b%231%25.c"},
        {"C:\\caf\xC3\xA9\\a.c", "file:///C:/caf%C3%A9/a.c"},
        {"\\\\server\\share\\a.c", "file://server/share/a.c"},
        {"src\\a.c", "src/a.c"},
        {"scheme:a.c", "scheme%3Aa.c"},
    };
    check_all(path_uri, examples, COUNT_OF(examples));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REPORT_TEST(names_become_printable),
        REPORT_TEST(paths_lose_their_dots),
        REPORT_TEST(paths_become_uris),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
