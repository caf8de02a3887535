/* Redirection by crtheapd.dll: the runtime's blocks become debug blocks, each marked as whose it is. */
#include <direct.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "redirect/census.h"
#include "redirect/client.h"
#include "support/runtime.h"
#include "support/test.h"

enum { NORMAL_BLOCK = 1, CRT_BLOCK = 2 };

static HMODULE debug_dll;
static int (*type_of)(const void *block);

static int redirect(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    debug_dll = load_library("crtheapd.dll");
    type_of = find_export(debug_dll, "_CrtReportBlockType");
    assert_true(((int (*)(void))find_export(debug_dll, "crtheap_redirect"))());
    return 0;
}

static void the_programs_blocks_are_normal(void **state)
{
    (void)state;
    void *blocks[] = {malloc(10),      calloc(1, 10),    realloc(NULL, 10),
                      _strdup("text"), _getcwd(NULL, 0), _recalloc(malloc(10), 100, 100)};
    assert_int_equal(*(unsigned char *)blocks[0], 0xCD);
    for (size_t i = 0; i < ARRAYSIZE(blocks); i++) {
        assert_int_equal(type_of(blocks[i]), NORMAL_BLOCK);
        free(blocks[i]);
    }
    void **aligned = _aligned_malloc(10, 64);
    assert_int_equal(type_of(aligned[-1]), NORMAL_BLOCK);
    _aligned_free(aligned);
}

static void the_runtimes_blocks_are_crt_blocks(void **state)
{
    (void)state;
    FILE *file = fopen("file", "w");
    fputc('x', file);
    char **buffer;
    int (*get_buffer)(FILE *, char ***, char ***, int **) =
        find_export(GetModuleHandleA("ucrtbase.dll"), "_get_stream_buffer_pointers");
    get_buffer(file, &buffer, NULL, NULL);
    assert_int_equal(type_of(*buffer), CRT_BLOCK);
    fclose(file);
}

static unsigned refusals_left, handler_calls;

static int refuse_once(int action, void *block, size_t size)
{
    (void)action;
    (void)block;
    return size != 12345 || refusals_left-- != 1;
}

static int count_and_retry(size_t size)
{
    (void)size;
    return (int)++handler_calls;
}

/* The runtime's own operator new takes over after a failure, and must not hide it by trying again. */
static void a_single_failure_reaches_the_program(void **state)
{
    (void)state;
    struct heap_functions functions = imports_of(load_library("importer_of_msvcr100.dll"));
    void *(*set_handler)(void *) = find_export(GetModuleHandleA("msvcr100.dll"), SET_NEW_HANDLER);
    void *(*set_hook)(void *) = find_export(debug_dll, "_CrtSetAllocHook");
    set_handler(count_and_retry);
    set_hook(refuse_once);

    refusals_left = 1;
    assert_null(functions.malloc(12345));
    refusals_left = 1;
    void *block = functions.new_scalar(12345);
    set_hook(NULL);
    assert_int_equal(handler_calls, 1);
    assert_non_null(block);
    functions.delete_scalar(block);
}

static unsigned reports;

static int count_report(int type, char *message, int *result)
{
    (void)type;
    (void)message;
    *result = 0;
    return (int)++reports;
}

static void a_pointer_that_is_in_no_heap_is_reported(void **state)
{
    (void)state;
    static _Alignas(16) char not_a_block[64];
    void *(*set_report_hook)(void *) = find_export(debug_dll, "_CrtSetReportHook");
    struct heap_functions functions = imports_of(load_library("importer_of_ucrtbase.dll"));
    set_report_hook(count_report);
    functions.free(not_a_block + 32);
    unsigned after_free = reports;
    assert_null(functions.realloc(not_a_block + 32, 10));
    set_report_hook(NULL);
    assert_in_range(after_free, 1, reports - 1);
}

static void the_other_dll_defers_to_the_first(void **state)
{
    (void)state;
    assert_true(crtheap_redirect());
    assert_int_equal(status_of(GetModuleHandleW(NULL)).cover, CRTHEAP_COVERED);
    void *block = malloc(10);
    assert_int_equal(type_of(block), NORMAL_BLOCK);
    free(block);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_programs_blocks_are_normal),
        cmocka_unit_test(the_runtimes_blocks_are_crt_blocks),
        cmocka_unit_test(a_single_failure_reaches_the_program),
        cmocka_unit_test(a_pointer_that_is_in_no_heap_is_reported),
        cmocka_unit_test(the_other_dll_defers_to_the_first),
    };
    return cmocka_run_group_tests(tests, redirect, NULL);
}
