/* errno and the invalid-parameter handler are those of the calling module's runtime. This program's is the
 * UCRT. */
#include "heap_dll/functions.h"
#include "support/runtime.h"
#include "support/test.h"

#include <errno.h>
#include <stdlib.h>

enum { MARK = 4321, ALIGNMENT = 64 };

static struct functions ours, msvcrt;
static int invalid_calls;

static void count_invalid(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                          unsigned line, uintptr_t reserved)
{
    invalid_calls += expression == NULL && function == NULL && file == NULL && line == 0 && reserved == 0;
}

static void set_marks(void)
{
    invalid_calls = 0;
    errno = *msvcrt.errno_location() = MARK;
    SetLastError(MARK);
}

static void assert_errors(int in_ucrt, int in_msvcrt, int invalid)
{
    assert_int_equal(GetLastError(), MARK);
    assert_int_equal(errno, in_ucrt);
    assert_int_equal(*msvcrt.errno_location(), in_msvcrt);
    assert_int_equal(invalid_calls, invalid);
}

static void fail_from(const char *dll, void *(*function)(void *, size_t))
{
    void *(*relay)(void *(*)(void *, size_t), size_t) = (void *)GetProcAddress(LoadLibraryA(dll), "relay");
    assert_non_null(relay);
    set_marks();
    assert_null(relay(function, HUGE_SIZE));
}

static void program_gets_its_own(void **state)
{
    (void)state;
    set_marks();
    assert_null(ours.malloc(HUGE_SIZE));
    assert_errors(ENOMEM, MARK, 0);
    assert_null(ours.expand(NULL, 1));
    assert_errors(EINVAL, MARK, 1);
}

static void dll_on_another_runtime_gets_that_one(void **state)
{
    (void)state;
    fail_from("relay_on_msvcrt.dll", ours.realloc);
    assert_errors(MARK, ENOMEM, 0);
    fail_from("relay_on_msvcrt.dll", ours.expand);
    assert_errors(MARK, EINVAL, 0);
}

static void dll_with_no_runtime_gets_the_programs(void **state)
{
    (void)state;
    fail_from("relay_on_nothing.dll", ours.realloc);
    assert_errors(ENOMEM, MARK, 0);
    fail_from("relay_on_nothing.dll", ours.expand);
    assert_errors(EINVAL, MARK, 1);
}

static DWORD WINAPI fail_here(void *error)
{
    ours.malloc(HUGE_SIZE);
    *(int *)error = errno;
    return 0;
}

static void errno_is_the_calling_threads(void **state)
{
    (void)state;
    int theirs = 0;
    errno = MARK;
    run_on_a_new_thread(fail_here, &theirs);
    assert_int_equal(theirs, ENOMEM);
    assert_int_equal(errno, MARK);
}

static DWORD WINAPI succeed_at_every_size(void *unchanged)
{
    set_marks();
    for (size_t size = 2; size < 40000000; size *= 3) {
        void *block = ours.realloc(ours.malloc(size), 2 * size);
        void *aligned = ours.aligned_offset_malloc(size, ALIGNMENT, size % 4 / 2);
        aligned = ours.aligned_offset_recalloc(aligned, 2, size, ALIGNMENT, size % 4 / 2);
        ours.expand(block, ours.msize(block) / 2);
        ours.heapwalk(&(_HEAPINFO){0});
        ours.free(block);
        ours.aligned_free(aligned);
    }
    ours.heapchk();
    ours.heapmin();
    *(bool *)unchanged = GetLastError() == MARK && errno == MARK;
    return 0;
}

/* A new thread, so that its first allocation is covered too. */
static void success_changes_neither_errno_nor_the_last_error(void **state)
{
    (void)state;
    bool unchanged = false;
    run_on_a_new_thread(succeed_at_every_size, &unchanged);
    assert_true(unchanged);
}

int main(void)
{
    assert_expected_runtime("ucrtbase.dll");
    ours = functions_of("crtheap.dll");
    msvcrt = functions_of("msvcrt.dll");
    _set_invalid_parameter_handler(count_invalid);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(success_changes_neither_errno_nor_the_last_error),
        cmocka_unit_test(program_gets_its_own),
        cmocka_unit_test(dll_on_another_runtime_gets_that_one),
        cmocka_unit_test(dll_with_no_runtime_gets_the_programs),
        cmocka_unit_test(errno_is_the_calling_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
