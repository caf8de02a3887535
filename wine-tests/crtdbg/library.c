/* The functions that return new strings, and the argument checks of debug builds. */
#include "fixture.h"

#include <ctype.h>
#include <direct.h>
#include <stdio.h>
#include <windows.h>

#define HERE _CLIENT_BLOCK, "a.c", 6

/* Frees the string, which must be a block made with HERE, and returns a lasting copy. */
static const char *taken(void *string, size_t size)
{
    int line;
    assert_true(_CrtIsMemoryBlock(string, (unsigned)size, NULL, NULL, &line));
    assert_int_equal(line, 6);
    void *copy = memcpy(lasting_zeroed(size), string, size);
    _free_dbg(string, _CLIENT_BLOCK);
    assert_string_equal(take_reports(), "");
    return copy;
}

static const char *narrow(void *string)
{
    assert_non_null(string);
    return taken(string, strlen(string) + 1);
}

static const char *wide(wchar_t *string)
{
    assert_non_null(string);
    return to_utf8((const void *)taken(string, (wcslen(string) + 1) * sizeof *string));
}

static void strings_are_duplicated(void **state)
{
    (void)state;
    assert_string_equal(narrow(_strdup_dbg("abc", HERE)), "abc");
    assert_string_equal(narrow(_mbsdup_dbg((const unsigned char *)"", HERE)), "");
    assert_string_equal(wide(_wcsdup_dbg(L"de", HERE)), "de");
    assert_null(_strdup_dbg(NULL, HERE));
}

static void paths_go_to_a_new_block_or_to_the_callers_buffer(void **state)
{
    (void)state;
    char folder[MAX_PATH], buffer[MAX_PATH];
    GetCurrentDirectoryA(MAX_PATH, folder);
    assert_string_equal(narrow(_getcwd_dbg(NULL, 0, HERE)), folder);
    assert_string_equal(taken(_getcwd_dbg(NULL, 1000, HERE), 1000), folder);
    assert_string_equal(wide(_wgetcwd_dbg(NULL, 0, HERE)), folder);
    assert_string_equal(narrow(_getdcwd_dbg(_getdrive(), NULL, 0, HERE)), folder);
    assert_string_equal(wide(_wgetdcwd_dbg(0, NULL, 0, HERE)), folder);
    assert_ptr_equal(_getcwd_dbg(buffer, MAX_PATH, HERE), buffer);
    assert_string_equal(buffer, folder);
    assert_null(_getcwd_dbg(buffer, 2, HERE));
    assert_int_equal(errno, ERANGE);

    assert_string_equal(narrow(_fullpath_dbg(NULL, "x\\..\\y", 0, HERE)), formatted("%s\\y", folder));
    assert_string_equal(wide(_wfullpath_dbg(NULL, L"y", 0, HERE)), formatted("%s\\y", folder));
    assert_ptr_equal(_fullpath_dbg(buffer, "y", MAX_PATH, HERE), buffer);
    assert_contains(narrow(_tempnam_dbg(".", "pre", HERE)), "\\pre");
    assert_contains(wide(_wtempnam_dbg(L".", L"fix", HERE)), "\\fix");
}

static void environment_values_are_copied(void **state)
{
    (void)state;
    _putenv("CRTDBG_TEST=value");
    char *value;
    wchar_t *wide_value;
    size_t count;
    assert_int_equal(_dupenv_s_dbg(&value, &count, "CRTDBG_TEST", HERE), 0);
    assert_string_equal(narrow(value), "value");
    assert_int_equal(count, 6);
    assert_int_equal(_wdupenv_s_dbg(&wide_value, NULL, L"CRTDBG_TEST", HERE), 0);
    assert_string_equal(wide(wide_value), "value");
    assert_int_equal(_dupenv_s_dbg(&value, &count, "CRTDBG_UNSET", HERE), 0);
    assert_true(value == NULL && count == 0 && errno == 0);
    assert_int_equal(_dupenv_s_dbg(NULL, &count, "CRTDBG_TEST", HERE), EINVAL);
    assert_was_invalid();
}

static void *debug_export(const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleA("crtheapd.dll"), name);
}

static const char *handled;

static void keep_arguments(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                           unsigned line, uintptr_t reserved)
{
    (void)reserved;
    handled = formatted("%s %s %s %u", to_utf8(expression), to_utf8(function), to_utf8(file), line);
}

static void the_invalid_parameter_handler_gets_the_texts(void **state)
{
    (void)state;
    _invalid_parameter_handler invalid_parameter = debug_export("_invalid_parameter");
    _set_invalid_parameter_handler(keep_arguments);
    invalid_parameter(L"p", L"f", L"a.c", 9, 0);
    assert_string_equal(handled, "p f a.c 9");
}

static void characters_are_checked_and_classified(void **state)
{
    (void)state;
    int (*validate)(int, int) = debug_export("_chvalidator");
    int (*validate_in)(void *, int, int) = debug_export("_chvalidator_l");
    assert_true(validate('7', _DIGIT));
    assert_false(validate('a', _DIGIT));
    assert_false(validate(EOF, _DIGIT));
    assert_true(validate_in(NULL, 'a', _LOWER));
    assert_string_equal(take_reports(), "");
    assert_false(validate(-2, _DIGIT));
    assert_string_equal(take_reports(), "Assertion failed: c >= -1 && c <= 255\n");
}

int run_library_tests(void)
{
    const struct CMUnitTest library[] = {
        TEST(strings_are_duplicated),
        TEST(paths_go_to_a_new_block_or_to_the_callers_buffer),
        TEST(environment_values_are_copied),
        TEST(the_invalid_parameter_handler_gets_the_texts),
        TEST(characters_are_checked_and_classified),
    };
    return cmocka_run_group_tests(library, NULL, NULL);
}
