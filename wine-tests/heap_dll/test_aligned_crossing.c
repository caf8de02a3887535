/* In a redirected process, aligned blocks pass between the runtime's functions and those of the DLL named. */
#include "heap_dll/functions.h"
#include "support/runtime.h"
#include "support/test.h"

enum { SMALL = 100, GROWN = 5000, MAX_ALIGNMENT = 4096 };

static struct functions ours, runtime;

static void cross(const struct functions *maker, const struct functions *taker, size_t alignment,
                  size_t offset)
{
    struct crtheap_stats before, after;
    ours.get_stats(&before);
    char *block = memset(maker->aligned_offset_malloc(SMALL, alignment, offset), 'x', SMALL);
    assert_true(ours.owns(block));
    assert_int_equal(taker->aligned_msize(block, alignment, offset), SMALL);
    block = ours.aligned_offset_recalloc(block, 1, GROWN, alignment, offset);
    assert_int_equal(((uintptr_t)block + offset) % alignment, 0);
    assert_int_equal(strspn(block, "x"), SMALL);
    assert_int_equal(block[SMALL] | block[GROWN - 1], 0);
    assert_int_equal(taker->aligned_msize(block, alignment, offset), GROWN);
    taker->aligned_free(block);
    taker->aligned_free(maker->aligned_offset_malloc(SMALL, alignment, offset));
    ours.get_stats(&after);
    assert_int_equal(after.live_blocks, before.live_blocks);
}

static void cross_every_layout(const struct functions *maker, const struct functions *taker)
{
    for (size_t alignment = 1; alignment <= MAX_ALIGNMENT; alignment *= 2)
        for (size_t offset = 0; offset <= sizeof(void *); offset++)
            cross(maker, taker, alignment, offset);
}

static void runtimes_blocks_work_in_our_functions(void **state)
{
    (void)state;
    cross_every_layout(&runtime, &ours);
}

static void our_blocks_work_in_the_runtimes(void **state)
{
    (void)state;
    cross_every_layout(&ours, &runtime);
}

int main(int count, char **arguments)
{
    assert_int_equal(count, 2);
    assert_expected_runtime("ucrtbase.dll");
    runtime = functions_of("ucrtbase.dll");
    ours = functions_of(arguments[1]);
    int (*redirect)(void) = (void *)GetProcAddress(ours.module, "crtheap_redirect");
    assert_true(redirect());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runtimes_blocks_work_in_our_functions),
        cmocka_unit_test(our_blocks_work_in_the_runtimes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
