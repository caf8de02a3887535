/* In a redirected process, aligned blocks pass between the runtime's functions and those of the DLL named. */
#include "heap_dll/functions.h"
#include "support/runtime.h"
#include "support/test.h"

enum { SMALL = 100, GROWN = 5000, MAX_ALIGNMENT = 4096, EMPTY_BLOCKS = 100 };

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

/* Wine puts such a block at the very end of its base, where the next block would start. */
static void runtimes_empty_blocks_spare_their_neighbours(void **state)
{
    (void)state;
    struct crtheap_stats before, after;
    void *empty[EMPTY_BLOCKS], *neighbours[EMPTY_BLOCKS];
    ours.get_stats(&before);
    for (size_t i = 0; i < EMPTY_BLOCKS; i++) {
        empty[i] = runtime.aligned_offset_malloc(0, sizeof(void *), 0);
        neighbours[i] = ours.malloc(2 * sizeof(void *));
    }
    for (size_t i = 0; i < EMPTY_BLOCKS; i++) {
        assert_int_equal(ours.aligned_msize(empty[i], sizeof(void *), 0), 0);
        ours.aligned_free(i % 2 ? empty[i] : ours.aligned_offset_recalloc(empty[i], 1, SMALL, 1, 0));
    }
    for (size_t i = 0; i < EMPTY_BLOCKS; i++)
        ours.free(neighbours[i]);
    ours.get_stats(&after);
    assert_int_equal(after.live_blocks, before.live_blocks);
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
        cmocka_unit_test(runtimes_empty_blocks_spare_their_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
