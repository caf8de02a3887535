/* Checks of the whole heap, and what a program that carries on after a report is left with. */
#include "fixture.h"

static const char *address_of(const void *block)
{
    return formatted("0x%0*llX", (int)(2 * sizeof block), (unsigned long long)(uintptr_t)block);
}

static void assert_check_fails_with(const char *expected)
{
    assert_false(_CrtCheckMemory());
    assert_string_equal(take_reports(), expected);
    assert_int_equal(last_report_type, _CRT_WARN);
    assert_int_equal(_heapchk(), _HEAPBADNODE);
}

static void assert_sound(void)
{
    assert_true(_CrtCheckMemory());
    assert_int_equal(_heapchk(), _HEAPOK);
    assert_string_equal(take_reports(), "");
}

static void overruns_and_underruns_have_microsofts_text(void **state)
{
    (void)state;
    unsigned char *block = _malloc_dbg(10, _CLIENT_BLOCK, "a.c", 4);
    const char *where =
        formatted("Client block (#%ld) at %s.\n", header_of(block)->request, address_of(block));
    const char *after =
        formatted("HEAP CORRUPTION DETECTED: after %s"
                  "CRT detected that the application wrote to memory after end of heap buffer.\n"
                  "\nMemory allocated at a.c(4).\n",
                  where);
    const char *before =
        formatted("HEAP CORRUPTION DETECTED: before %s"
                  "CRT detected that the application wrote to memory before start of heap buffer.\n"
                  "\nMemory allocated at a.c(4).\n",
                  where);
    const char *located = formatted("Client located at %s is 10 bytes long.\n", address_of(block));
    for (int i = 0; i < 4; i++) {
        block[10 + i] = 0;
        assert_check_fails_with(formatted("%s%s", after, located));
        block[10 + i] = 0xFD;
        block[-1 - i] = 0;
        assert_check_fails_with(formatted("%s%s", before, located));
        block[-1 - i] = 0xFD;
    }
    assert_sound();

    block[10] = block[-1] = 0;
    _crtDbgFlag = 0;
    assert_true(_CrtCheckMemory());
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF;
    _free_dbg(block, _CLIENT_BLOCK);
    assert_string_equal(take_reports(), formatted("%s%s", before, after));
    assert_int_equal(last_report_type, _CRT_ERROR);
    assert_sound();
}

static void delayed_free_keeps_blocks_and_finds_writes_to_them(void **state)
{
    (void)state;
    _crtDbgFlag |= _CRTDBG_DELAY_FREE_MEM_DF;
    unsigned char *block = _malloc_dbg(50, _NORMAL_BLOCK, NULL, 0);
    void *moved = _realloc_dbg(block, 51, _NORMAL_BLOCK, NULL, 0);
    assert_ptr_not_equal(moved, block);
    _free_dbg(moved, _NORMAL_BLOCK);
    assert_int_equal(_CrtReportBlockType(moved), _FREE_BLOCK);
    assert_filled(block, 50, 0xDD);
    assert_sound();

    block[49] = 0;
    assert_check_fails_with(
        formatted("HEAP CORRUPTION DETECTED: on top of Free block at %s.\n"
                  "CRT detected that the application wrote to a heap buffer that was freed.\n"
                  "Free located at %s is 50 bytes long.\n",
                  address_of(block), address_of(block)));
    block[49] = 0xDD;
    _free_dbg(block, _NORMAL_BLOCK);
    assert_contains(take_reports(), "has already been freed");
    assert_sound();
}

static size_t failed_checks_in_calls(int flags, int pairs)
{
    unsigned char *block = _malloc_dbg(1, _NORMAL_BLOCK, NULL, 0);
    block[1] = 0;
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | flags);
    for (int i = 0; i < pairs; i++)
        free(malloc(1));
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF;
    block[1] = 0xFD;
    free(block);
    return occurrences(take_reports(), "Assertion failed: _CrtCheckMemory()\n");
}

static int allocate_in_hook(int type, char *message, int *result)
{
    (void)type, (void)message, (void)result;
    free(malloc(1));
    return 0;
}

static void automatic_checks_follow_the_flags(void **state)
{
    (void)state;
    assert_int_equal(failed_checks_in_calls(0, 100), 0);
    assert_int_equal(failed_checks_in_calls(_CRTDBG_CHECK_EVERY_16_DF, 39), 4);
    assert_int_equal(failed_checks_in_calls(_CRTDBG_CHECK_EVERY_16_DF | _CRTDBG_CHECK_ALWAYS_DF, 3), 6);
    _CrtSetReportHook2(_CRT_RPTHOOK_INSTALL, allocate_in_hook);
    assert_int_equal(failed_checks_in_calls(_CRTDBG_CHECK_ALWAYS_DF, 3), 6);
    _CrtSetReportHook2(_CRT_RPTHOOK_REMOVE, allocate_in_hook);
}

/* The private part of the record lies below Microsoft's header. */
enum { RECORD_SIZE = sizeof(struct _CrtMemBlockHeader) + 16 };

static void the_list_is_followed_past_a_header_that_is_overwritten(void **state)
{
    (void)state;
    unsigned char *older = _malloc_dbg(8, _NORMAL_BLOCK, "older.c", 1);
    unsigned char *block = _malloc_dbg(8, _NORMAL_BLOCK, "smashed.c", 2);
    void *newer = malloc(8);
    unsigned char saved[RECORD_SIZE];
    memcpy(saved, block - RECORD_SIZE, RECORD_SIZE);
    older[8] = 0;
    for (size_t length = 1; length <= RECORD_SIZE; length++) {
        memset(block - length, 'A', length);
        assert_false(_CrtCheckMemory());
        const char *reports = take_reports();
        assert_int_equal(occurrences(reports, "DETECTED: before "), 1);
        assert_int_equal(occurrences(reports, "DETECTED: after "), 1);
        _CrtDumpMemoryLeaks();
        assert_contains(take_reports(), "older.c(1) : {");
    }
    _free_dbg(block, _NORMAL_BLOCK);
    assert_contains(take_reports(), "DETECTED: before Damaged block");

    memcpy(block - RECORD_SIZE, saved, RECORD_SIZE);
    older[8] = 0xFD;
    free(older);
    free(block);
    free(newer);
    assert_sound();
}

static void a_bad_pointer_is_left_alone(void **state)
{
    (void)state;
    char *block = _malloc_dbg(100, _NORMAL_BLOCK, NULL, 0);
    assert_null(_realloc_dbg(block + 16, 5, _NORMAL_BLOCK, NULL, 0));
    assert_int_equal(_msize_dbg(block + 16, _NORMAL_BLOCK), SIZE_MAX);
    _free_dbg(block + 16, _NORMAL_BLOCK);
    assert_int_equal(occurrences(take_reports(), "Assertion failed: _CrtIsValidHeapPointer(block)\n"), 3);
    assert_int_equal(last_report_type, _CRT_ASSERT);
    assert_filled(block, 100, 0xCD);
    free(block);
    assert_sound();
}

int run_damage_tests(void)
{
    const struct CMUnitTest damage[] = {
        TEST(overruns_and_underruns_have_microsofts_text),
        TEST(delayed_free_keeps_blocks_and_finds_writes_to_them),
        TEST(automatic_checks_follow_the_flags),
        TEST(the_list_is_followed_past_a_header_that_is_overwritten),
        TEST(a_bad_pointer_is_left_alone),
    };
    return cmocka_run_group_tests(damage, NULL, NULL);
}
