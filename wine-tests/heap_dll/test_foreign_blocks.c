/*
 * Blocks from the heaps of several runtimes at once, given to our functions. Wine's heap survives a wrong
 * pointer, so each test counts the runtime's blocks.
 */
#include "heap_dll/functions.h"
#include "support/runtime.h"
#include "support/test.h"

#include <errno.h>

enum { SMALL = 100, LARGE = 3000000, ALIGNMENT = 256, MARK = 4321 };

static const char *const runtime_names[] = {"ucrtbase.dll", "msvcrt.dll",   "msvcr70.dll",
                                            "msvcr71.dll",  "msvcr80.dll",  "msvcr90.dll",
                                            "msvcr100.dll", "msvcr110.dll", "msvcr120.dll"};
static struct functions runtimes[ARRAYSIZE(runtime_names)];
static size_t runtime_count;
static struct functions ours;

static size_t count_blocks(const struct functions *runtime)
{
    size_t count = 0;
    for (_HEAPINFO entry = {0}; runtime->heapwalk(&entry) == _HEAPOK;)
        count += entry._useflag == _USEDENTRY;
    return count;
}

/* The first round lets the runtimes make their own lasting allocations. */
static void with_each_runtime(void (*use)(const struct functions *runtime))
{
    for (size_t i = 0; i < runtime_count; i++)
        use(&runtimes[i]);
    for (size_t i = 0; i < runtime_count; i++) {
        size_t before = count_blocks(&runtimes[i]);
        use(&runtimes[i]);
        assert_int_equal(count_blocks(&runtimes[i]), before);
        assert_int_equal(runtimes[i].heapchk(), _HEAPOK);
    }
}

static void assert_zero(const char *bytes, size_t from, size_t to)
{
    assert_true(bytes[from] == 0 && memcmp(bytes + from, bytes + from + 1, to - from - 1) == 0);
}

static void free_quietly(const struct functions *runtime)
{
    void *blocks[] = {runtime->strdup("text"), runtime->getcwd(NULL, 0), runtime->malloc(0),
                      runtime->malloc(LARGE)};
    errno = MARK;
    SetLastError(MARK);
    for (size_t i = 0; i < ARRAYSIZE(blocks); i++) {
        assert_false(ours.owns(blocks[i]));
        ours.free(blocks[i]);
    }
    assert_int_equal(GetLastError(), MARK);
    assert_int_equal(errno, MARK);
}

static void resize_plain(const struct functions *runtime)
{
    char *block = memset(runtime->malloc(SMALL), 'x', SMALL);
    assert_int_equal(ours.msize(block), SMALL);
    assert_ptr_equal(ours.expand(block, SMALL), block);
    assert_null(ours.realloc(block, HUGE_SIZE));
    block = ours.realloc(block, 3);
    block = ours.recalloc(block, 1, LARGE);
    assert_string_equal(block, "xxx");
    assert_zero(block, 3, LARGE);
    assert_int_equal(runtime->msize(block), LARGE);
    runtime->free(block);

    assert_null(ours.realloc(runtime->malloc(SMALL), 0));
}

static void resize_aligned(const struct functions *runtime)
{
    for (size_t offset = 0; offset < 2 * sizeof(void *); offset++) {
        ours.aligned_free(runtime->aligned_offset_malloc(SMALL, ALIGNMENT, offset));

        char *block = memset(runtime->aligned_offset_malloc(SMALL, ALIGNMENT, offset), 'x', SMALL);
        assert_int_equal(ours.aligned_msize(block, ALIGNMENT, offset), SMALL);
        block = ours.aligned_offset_recalloc(block, SMALL, SMALL, ALIGNMENT, offset);
        assert_false(ours.owns(block));
        assert_int_equal(((uintptr_t)block + offset) % ALIGNMENT, 0);
        assert_int_equal(strspn(block, "x"), SMALL);
        assert_zero(block, SMALL, SMALL * SMALL);
        if (runtime->aligned_msize != NULL)
            assert_int_equal(runtime->aligned_msize(block, ALIGNMENT, offset), SMALL * SMALL);
        runtime->aligned_free(block);
    }
}

static void blocks_go_back_to_their_heap(void **state)
{
    (void)state;
    with_each_runtime(free_quietly);
}

static void resized_blocks_stay_in_their_heap(void **state)
{
    (void)state;
    with_each_runtime(resize_plain);
}

static void aligned_blocks_keep_their_runtimes_layout(void **state)
{
    (void)state;
    with_each_runtime(resize_aligned);
}

static int load_heap(const char *dll)
{
    void *older = runtimes[0].malloc(SMALL);
    ours = functions_of(dll);
    assert_int_equal(ours.msize(older), SMALL);
    ours.free(older);
    return 0;
}

static int load_release_heap(void **state)
{
    (void)state;
    return load_heap("crtheap.dll");
}

static int load_debug_heap(void **state)
{
    (void)state;
    return load_heap("crtheapd.dll");
}

int main(void)
{
    assert_expected_runtime("ucrtbase.dll");
    for (size_t i = 0; i < ARRAYSIZE(runtime_names); i++)
        if (has_runtime(runtime_names[i]))
            runtimes[runtime_count++] = functions_of(runtime_names[i]);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_go_back_to_their_heap),
        cmocka_unit_test(resized_blocks_stay_in_their_heap),
        cmocka_unit_test(aligned_blocks_keep_their_runtimes_layout),
    };
    return cmocka_run_group_tests(tests, load_release_heap, NULL) +
           cmocka_run_group_tests(tests, load_debug_heap, NULL);
}
