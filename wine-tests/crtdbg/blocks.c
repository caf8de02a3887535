/* Making, resizing and freeing blocks: headers, fills, types, request numbers and the allocation hook. */
#include "fixture.h"

#include <windows.h>

typedef int (*new_handler)(size_t);
new_handler _set_new_handler(new_handler handler);

#define CLIENT_7 (_CLIENT_BLOCK | 7 << 16)
#define TOO_MUCH (SIZE_MAX / 2)

static void assert_block(void *block, size_t size, int type, int line)
{
    const struct _CrtMemBlockHeader *header = header_of(block);
    assert_int_equal(header->size, size);
    assert_int_equal(header->type, type);
    assert_int_equal(header->line, line);
    assert_string_equal(header->file, "a.c");
    assert_filled(header->guard, 4, 0xFD);
    assert_filled((char *)block + size, 4, 0xFD);
    assert_int_equal(_msize_dbg(block, type), size);
}

static void layouts_are_microsofts(void **state)
{
    (void)state;
    assert_int_equal(sizeof(struct _CrtMemBlockHeader), sizeof(void *) == 8 ? 48 : 32);
    assert_int_equal(sizeof(_CrtMemState), sizeof(void *) == 8 ? 104 : 52);
}

static void new_blocks_of_every_size_are_filled_and_guarded(void **state)
{
    (void)state;
    for (size_t size = 0; size < 3000000; size += size < 1100 ? 1 : size) {
        void *dirty = _malloc_dbg(size, CLIENT_7, "a.c", 1);
        void *zeroed = _calloc_dbg(1, size, _CRT_BLOCK, "a.c", 2);
        assert_block(dirty, size, CLIENT_7, 1);
        assert_block(zeroed, size, _CRT_BLOCK, 2);
        assert_filled(dirty, size, 0xCD);
        assert_filled(zeroed, size, 0);
        assert_int_equal((uintptr_t)dirty % (2 * sizeof(void *)), 0);
        assert_int_equal(header_of(zeroed)->request, header_of(dirty)->request + 1);
        _free_dbg(dirty, CLIENT_7);
        free(zeroed);
    }
    assert_string_equal(take_reports(), "");
}

static void a_freed_block_is_filled(void **state)
{
    (void)state;
    void *neighbour = malloc(100);
    void *block = malloc(100);
    const void *volatile header = header_of(block);
    free(block);
    assert_filled(header, sizeof(struct _CrtMemBlockHeader) + 100, 0xDD);
    free(neighbour);
}

static void an_empty_block_has_the_byte_that_msize_promises(void **state)
{
    (void)state;
    char *block = malloc(0);
    assert_int_equal(_msize_dbg(block, _NORMAL_BLOCK), 0);
    assert_int_equal(_msize(block), 1);
    block[0] = 1;
    free(block);
    assert_string_equal(take_reports(), "");
}

static void resizing_keeps_data_and_takes_a_new_number(void **state)
{
    (void)state;
    char *block = memset(malloc(10), 'x', 10);
    size_t size = 10;
    for (size_t larger = 11; larger < 3000000; size = larger, larger += larger / 2) {
        long request = header_of(block)->request;
        bool zeroed = larger % 2;
        block = zeroed ? _recalloc_dbg(block, 1, larger, _NORMAL_BLOCK, "a.c", 3)
                       : _realloc_dbg(block, larger, _NORMAL_BLOCK, "a.c", 3);
        assert_block(block, larger, _NORMAL_BLOCK, 3);
        assert_int_equal(header_of(block)->request, request + 1);
        assert_filled(block, size, 'x');
        assert_filled(block + size, larger - size, zeroed ? 0 : 0xCD);
        memset(block, 'x', larger);
    }
    assert_null(_realloc_dbg(block, 0, _NORMAL_BLOCK, "a.c", 4));
    assert_string_equal(take_reports(), "");
}

static void a_growing_buffer_is_copied_a_bounded_number_of_times(void **state)
{
    (void)state;
    enum { FINAL = 2 << 20 };
    char *block = NULL;
    size_t moved = 0;
    for (size_t size = 8; size <= FINAL; size += 8) {
        uintptr_t before = (uintptr_t)block;
        block = realloc(block, size);
        moved += (uintptr_t)block == before ? 0 : size - 8;
    }
    assert_in_range(moved, 0, 10 * FINAL);
    free(block);
}

static void expand_never_moves(void **state)
{
    (void)state;
    char *block = malloc(100);
    assert_ptr_equal(_expand_dbg(block, 40, CLIENT_7, "a.c", 5), block);
    assert_block(block, 40, CLIENT_7, 5);
    memset(block, 'x', 40);
    assert_ptr_equal(_expand_dbg(block, 100, CLIENT_7, "a.c", 6), block);
    assert_filled(block + 40, 60, 0xCD);
    assert_null(_expand_dbg(block, 100000, CLIENT_7, "a.c", 7));
    assert_block(block, 100, CLIENT_7, 6);
    _free_dbg(block, CLIENT_7);
    assert_null(_expand_dbg(NULL, 1, _NORMAL_BLOCK, NULL, 0));
    assert_was_invalid();
    assert_int_equal(_msize_dbg(NULL, _NORMAL_BLOCK), SIZE_MAX);
    assert_was_invalid();
}

static void assert_aligned(char *block, size_t size, size_t alignment, size_t offset, int line)
{
    int found_line;
    assert_int_equal(((uintptr_t)block + offset) % alignment, 0);
    assert_int_equal(_aligned_msize_dbg(block, alignment, offset), size);
    assert_filled(block - 4, 4, 0xED);
    assert_filled(block + size, 4, 0xFD);
    assert_true(_CrtIsMemoryBlock(block, (unsigned)size, NULL, NULL, &found_line));
    assert_int_equal(found_line, line);
}

static void aligned_blocks_are_fenced(void **state)
{
    (void)state;
    for (size_t alignment = 1; alignment <= 1 << 18; alignment *= 4) {
        char *block = _aligned_malloc_dbg(30, alignment, "a.c", 1);
        assert_aligned(block, 30, alignment, 0, 1);
        block = _aligned_realloc_dbg(block, 300, alignment, "a.c", 2);
        assert_aligned(block, 300, alignment, 0, 2);
        block = _aligned_recalloc_dbg(block, 30, 100, alignment, "a.c", 3);
        assert_aligned(block, 3000, alignment, 0, 3);
        assert_filled(block, 300, 0xCD);
        assert_filled(block + 300, 2700, 0);
        _aligned_free_dbg(block);

        block = _aligned_offset_malloc_dbg(30, alignment, 5, "a.c", 4);
        assert_aligned(block, 30, alignment, 5, 4);
        block = _aligned_offset_realloc_dbg(block, 31, alignment, 6, "a.c", 5);
        assert_aligned(block, 31, alignment, 6, 5);
        block = _aligned_offset_recalloc_dbg(block, 2, 16, alignment, 6, "a.c", 6);
        assert_aligned(block, 32, alignment, 6, 6);
        assert_filled(block, 31, 0xCD);
        assert_int_equal(block[31], 0);
        _aligned_free(block);
    }
    assert_string_equal(take_reports(), "");
    assert_null(_aligned_malloc_dbg(8, 3, NULL, 0));
    assert_was_invalid();
}

static int handler_calls;

static int give_up_second_time(size_t size)
{
    (void)size;
    free(malloc(1));
    _CrtCheckMemory(); /* would never return if a lock were held */
    return ++handler_calls < 2;
}

static void a_failed_request_runs_the_handler_only_if_asked(void **state)
{
    (void)state;
    void *first = malloc(1);
    assert_null(_malloc_dbg(TOO_MUCH, _NORMAL_BLOCK, NULL, 0));
    assert_int_equal(errno, ENOMEM);
    void *second = _heap_alloc_dbg(1, _NORMAL_BLOCK, "a.c", 8);
    assert_int_equal(header_of(second)->request, header_of(first)->request + 1);
    assert_block(second, 1, _NORMAL_BLOCK, 8);

    _set_new_handler(give_up_second_time);
    assert_null(_heap_alloc_dbg(TOO_MUCH, _NORMAL_BLOCK, NULL, 0));
    assert_null(_nh_malloc_dbg(TOO_MUCH, 0, _NORMAL_BLOCK, NULL, 0));
    assert_int_equal(handler_calls, 0);
    assert_null(_nh_malloc_dbg(TOO_MUCH, 1, _NORMAL_BLOCK, NULL, 0));
    assert_int_equal(handler_calls, 2);
    _set_new_handler(NULL);
    free(first);
    free(second);
}

static void types_are_checked_and_can_be_changed(void **state)
{
    (void)state;
    assert_null(_malloc_dbg(1, _FREE_BLOCK, NULL, 0));
    assert_string_equal(take_reports(), "Error: memory allocation: bad memory block type.\n");
    assert_int_equal(last_report_type, _CRT_ERROR);

    void *block = _malloc_dbg(1, CLIENT_7, NULL, 0);
    block = realloc(block, 500);
    assert_int_equal(_CrtReportBlockType(block), CLIENT_7);
    _CrtSetDbgBlockType(block, _CRT_BLOCK);
    assert_int_equal(_CrtReportBlockType(block), _CRT_BLOCK);
    _free_dbg(block, _UNKNOWN_BLOCK);
    assert_int_equal(_CrtReportBlockType(block), -1);
    assert_string_equal(take_reports(), "");

    _free_dbg(_malloc_dbg(1, CLIENT_7, NULL, 0), _CLIENT_BLOCK);
    assert_contains(take_reports(), "Assertion failed: header->_block_use == block_use ||");
}

static void any_address_may_be_asked_about(void **state)
{
    (void)state;
    static const char name[] = "a.c";
    char *block = _malloc_dbg(20, _NORMAL_BLOCK, name, 9);
    long request;
    char *file;
    int line;
    assert_true(_CrtIsMemoryBlock(block, 20, &request, &file, &line));
    assert_true(request == header_of(block)->request && file == name && line == 9);
    assert_false(_CrtIsMemoryBlock(block, 21, &request, &file, &line));
    assert_true(request == 0 && file == NULL && line == 0);
    assert_true(_CrtIsValidHeapPointer(block));
    assert_true(_CrtIsValidPointer(block, 20, TRUE));
    assert_false(_CrtIsValidPointer(NULL, 20, TRUE));

    const void *const others[] = {NULL, block + 1, block - 8, &line, (void *)16, (void *)(SIZE_MAX - 15)};
    for (size_t i = 0; i < ARRAYSIZE(others); i++) {
        assert_false(_CrtIsValidHeapPointer(others[i]));
        assert_false(_CrtIsMemoryBlock(others[i], 20, NULL, NULL, NULL));
        assert_int_equal(_CrtReportBlockType(others[i]), -1);
    }
    free(block);
}

static void flags_are_set_by_call_or_by_variable(void **state)
{
    (void)state;
    assert_int_equal(_CrtSetDbgFlag(_CRTDBG_CHECK_CRT_DF), _CRTDBG_ALLOC_MEM_DF);
    assert_int_equal(_crtDbgFlag, _CRTDBG_CHECK_CRT_DF);
    assert_int_equal(_CrtSetDbgFlag(0x40), _CRTDBG_CHECK_CRT_DF);
    assert_was_invalid();
    _crtDbgFlag = 0;
    assert_int_equal(_CrtSetDbgFlag(_CRTDBG_REPORT_FLAG), 0);
    void *ignored = malloc(1), *runtimes = _malloc_dbg(1, _CRT_BLOCK, NULL, 0);
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF;
    ignored = _realloc_dbg(ignored, 500, _NORMAL_BLOCK, NULL, 0);
    assert_int_equal(_CrtReportBlockType(ignored), _IGNORE_BLOCK);
    assert_int_equal(_CrtReportBlockType(runtimes), _CRT_BLOCK);
    free(ignored);
    free(runtimes);
    assert_string_equal(take_reports(), "");

    assert_int_equal(_CrtSetDebugFillThreshold(5), SIZE_MAX);
    assert_int_equal(_CrtGetDebugFillThreshold(), 5);
}

static struct {
    int calls, answer, operation, type, line;
    void *data;
    size_t size;
    long request;
} hooked;

static int record_call(int operation, void *data, size_t size, int type, long request,
                       const unsigned char *file, int line)
{
    (void)file;
    if (type == _CRT_BLOCK)
        return TRUE;
    _free_dbg(_malloc_dbg(1, _CRT_BLOCK, NULL, 0), _CRT_BLOCK);
    hooked.calls++;
    hooked.operation = operation, hooked.data = data, hooked.size = size;
    hooked.type = type, hooked.request = request, hooked.line = line;
    return hooked.answer;
}

static void the_allocation_hook_sees_each_call_and_may_allocate(void **state)
{
    (void)state;
    hooked.answer = TRUE;
    assert_null(_CrtSetAllocHook(record_call));
    assert_ptr_equal(_CrtGetAllocHook(), record_call);
    void *block = _malloc_dbg(12, CLIENT_7, "a.c", 3);
    assert_true(hooked.operation == _HOOK_ALLOC && !hooked.data && hooked.size == 12 && hooked.line == 3);
    assert_true(hooked.type == CLIENT_7 && hooked.request == header_of(block)->request);
    void *moved = _realloc_dbg(block, 900, CLIENT_7, "a.c", 4);
    assert_true(hooked.operation == _HOOK_REALLOC && hooked.data == block && hooked.size == 900);
    _free_dbg(moved, CLIENT_7);
    assert_true(hooked.operation == _HOOK_FREE && hooked.data == moved && hooked.calls == 3);
    assert_ptr_equal(_CrtSetAllocHook(NULL), record_call);
}

static void the_allocation_hook_may_refuse(void **state)
{
    (void)state;
    void *block = malloc(5);
    hooked.answer = FALSE;
    _CrtSetAllocHook(record_call);
    void *results[] = {malloc(1), _malloc_dbg(1, _NORMAL_BLOCK, "a.c", 3),
                       _realloc_dbg(block, 6, _NORMAL_BLOCK, NULL, 0)};
    _free_dbg(block, _NORMAL_BLOCK);
    _CrtSetAllocHook(NULL);
    assert_filled(results, sizeof results, 0);
    assert_int_equal(errno, ENOMEM);
    assert_string_equal(take_reports(), "Client hook allocation failure.\n"
                                        "Client hook allocation failure at file a.c line 3.\n"
                                        "Client hook re-allocation failure.\n"
                                        "Client hook free failure.\n");
    assert_int_equal(_msize(block), 5);
    free(block);
}

static int breaks;

static LONG CALLBACK count_break(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_BREAKPOINT)
        return EXCEPTION_CONTINUE_SEARCH;
    breaks++;
    uintptr_t after = (uintptr_t)exception->ExceptionRecord->ExceptionAddress + 1;
#ifdef _WIN64
    exception->ContextRecord->Rip = after;
#else
    exception->ContextRecord->Eip = after;
#endif
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void the_chosen_request_breaks(void **state)
{
    (void)state;
    void *handler = AddVectoredExceptionHandler(TRUE, count_break);
    void *block = malloc(1);
    long request = header_of(block)->request;
    assert_int_equal(_CrtSetBreakAlloc(request + 2), -1);
    free(malloc(1));
    assert_int_equal(breaks, 0);
    free(malloc(1));
    assert_int_equal(breaks, 1);
    _crtBreakAlloc = request + 3;
    free(realloc(block, 2));
    assert_int_equal(breaks, 2);
    assert_int_equal(_CrtSetBreakAlloc(-1), request + 3);
    RemoveVectoredExceptionHandler(handler);
}

int run_block_tests(void)
{
    const struct CMUnitTest blocks[] = {
        TEST(layouts_are_microsofts),
        TEST(new_blocks_of_every_size_are_filled_and_guarded),
        TEST(a_freed_block_is_filled),
        TEST(an_empty_block_has_the_byte_that_msize_promises),
        TEST(resizing_keeps_data_and_takes_a_new_number),
        TEST(a_growing_buffer_is_copied_a_bounded_number_of_times),
        TEST(expand_never_moves),
        TEST(aligned_blocks_are_fenced),
        TEST(a_failed_request_runs_the_handler_only_if_asked),
        TEST(types_are_checked_and_can_be_changed),
        TEST(any_address_may_be_asked_about),
        TEST(flags_are_set_by_call_or_by_variable),
        TEST(the_allocation_hook_sees_each_call_and_may_allocate),
        TEST(the_allocation_hook_may_refuse),
        TEST(the_chosen_request_breaks),
    };
    return cmocka_run_group_tests(blocks, NULL, NULL);
}
