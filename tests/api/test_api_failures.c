/* What happens when the system refuses memory, or the program passes a bad pointer. */
#include "api/contract.h"
#include "api/exports.h"
#include "api/fake_host.h"
#include "api/host.h"
#include "api/new_handler.h"
#include "base/bits.h"
#include "heap/fake_os.h"
#include "support/test.h"

enum { ALIGNMENT = 64, OFFSET = 5, SMALL = 100, RESCUING_CALL = 3 };
#define LARGE (8 * MIB)

static int handler_calls;
static size_t handler_size;
static bool heap_is_damaged;

bool __real_heap_validate(void);
bool __wrap_heap_validate(void)
{
    return !heap_is_damaged && __real_heap_validate();
}

static int decline(size_t size)
{
    handler_calls++;
    handler_size = size;
    return 0;
}

static int rescue(size_t size)
{
    decline(size);
    if (handler_calls == RESCUING_CALL)
        fake_os_fail(0, FAIL_ONCE);
    return 1;
}

static void run_out_of_memory(void)
{
    crt_heapmin();
    fake_os_fail(1, FAIL_FROM_THEN_ON);
    handler_calls = 0;
}

static int reset(void **state)
{
    fake_os_fail(0, FAIL_ONCE);
    return fake_host_reset(state);
}

static void assert_rescued(void *block, size_t told, void (*release)(void *))
{
    assert_non_null(block);
    assert_int_equal(handler_calls, RESCUING_CALL);
    assert_int_equal(handler_size, told);
    assert_int_equal(host.error, 0);
    release(block);
}

#define ASSERT_RESCUED(request, told, release) (run_out_of_memory(), assert_rescued(request, told, release))

static void handler_rescues_every_function_in_mode_1(void **state)
{
    (void)state;
    const size_t padded = LARGE + ALIGNMENT - 1 + sizeof(void *);
    const size_t gap = (0 - (size_t)OFFSET) % sizeof(void *);
    void *plain[] = {crt_malloc(SMALL), crt_malloc(SMALL)};
    void *native = crt_aligned_malloc(SMALL, ALIGNMENT);
    void *offset = crt_aligned_offset_malloc(SMALL, ALIGNMENT, OFFSET);
    crt_set_new_handler(rescue);
    crt_set_new_mode(1);

    ASSERT_RESCUED(crt_malloc(LARGE), LARGE, crt_free);
    ASSERT_RESCUED(crt_calloc(2, LARGE / 2), LARGE, crt_free);
    ASSERT_RESCUED(crt_realloc(plain[0], LARGE), LARGE, crt_free);
    ASSERT_RESCUED(crt_recalloc(plain[1], 2, LARGE / 2), LARGE, crt_free);
    ASSERT_RESCUED(crt_aligned_malloc(LARGE, ALIGNMENT), padded, crt_aligned_free);
    ASSERT_RESCUED(crt_aligned_realloc(native, LARGE, ALIGNMENT), padded, crt_aligned_free);
    ASSERT_RESCUED(crt_aligned_offset_realloc(offset, LARGE, ALIGNMENT, OFFSET), padded + gap,
                   crt_aligned_free);
}

static void new_and_nh_malloc_use_the_handler_in_mode_0(void **state)
{
    (void)state;
    crt_set_new_handler(rescue);
    ASSERT_RESCUED(crt_nh_malloc(LARGE, 1), LARGE, crt_free);
    ASSERT_RESCUED(api_new(LARGE, 0, CALL(CALLER(), FAMILY_NEW)), LARGE, crt_free);
    ASSERT_RESCUED(api_new(LARGE, ALIGNMENT, CALL(CALLER(), FAMILY_ALIGNED_NEW)), LARGE, crt_aligned_free);
}

static void nh_malloc_without_its_flag_ignores_the_mode(void **state)
{
    (void)state;
    crt_set_new_handler(decline);
    crt_set_new_mode(1);
    run_out_of_memory();
    assert_null(crt_nh_malloc(LARGE, 0));
    assert_null(crt_nh_malloc(SIZE_MAX, 1));
    assert_int_equal(handler_calls, 0);
    assert_int_equal(host.error, HOST_ENOMEM);
    assert_null(crt_nh_malloc(LARGE, -1));
    assert_int_equal(handler_calls, 1);
}

static int hand_over(size_t size)
{
    crt_set_new_handler(NULL);
    return !decline(size);
}

static void runtimes_handler_serves_when_we_have_none(void **state)
{
    (void)state;
    host.new_handler = rescue;
    crt_set_new_handler(decline);
    run_out_of_memory();
    assert_null(crt_nh_malloc(LARGE, 1));
    assert_int_equal(handler_calls, 1);

    host.error = 0;
    crt_set_new_handler(hand_over);
    ASSERT_RESCUED(crt_nh_malloc(LARGE, 1), LARGE, crt_free);
}

static void new_with_a_bad_alignment_is_invalid(void **state)
{
    (void)state;
    assert_null(api_new(SMALL, 3, CALL(CALLER(), FAMILY_ALIGNED_NEW)));
    assert_int_equal(host.invalid_calls, 1);
}

static void aligned_block_shrinks_without_new_memory(void **state)
{
    (void)state;
    const size_t rare_alignment = 32 * KIB;
    void *block = crt_aligned_malloc(LARGE, rare_alignment);
    run_out_of_memory();
    void *shrunk = crt_aligned_realloc(block, LARGE / 4, rare_alignment);
    assert_ptr_equal(shrunk, block);
    assert_int_equal(crt_aligned_msize(shrunk, rare_alignment, 0), LARGE / 4);
    crt_aligned_free(shrunk);
}

static void foreign_block_survives_a_refusal(void **state)
{
    (void)state;
    void *block = fake_host_malloc(SMALL);
    void *aligned = fake_host_aligned_malloc(fake_host_malloc, SMALL, ALIGNMENT, OFFSET);
    host.refuses_resizing = true;
    assert_ptr_equal(crt_expand(block, 1), block);
    assert_int_equal(host.error, 0);
    assert_null(crt_expand(block, SMALL + 1));
    assert_null(crt_recalloc(block, 2, SMALL));
    assert_null(crt_aligned_offset_realloc(aligned, LARGE, ALIGNMENT, OFFSET));
    assert_int_equal(host.error, HOST_ENOMEM);
    assert_int_equal(crt_aligned_msize(aligned, ALIGNMENT, OFFSET), SMALL);

    assert_null(crt_realloc(block, 0));
    assert_null(crt_aligned_realloc(aligned, 0, ALIGNMENT));
    assert_int_equal(host.live_blocks, 0);
}

#define ASSERT_REPORTS(call, fault)                                \
    do {                                                           \
        host.printed[0] = '\0';                                    \
        call;                                                      \
        assert_contains(host.printed, "crtheap: " fault " of 0x"); \
    } while (0)

static void assert_unusable(void *pointer)
{
    ASSERT_REPORTS(assert_null(crt_realloc(pointer, SMALL)), "invalid resize");
    ASSERT_REPORTS(assert_null(crt_expand(pointer, 1)), "invalid resize");
    ASSERT_REPORTS(assert_null(crt_aligned_realloc(pointer, SMALL, ALIGNMENT)), "invalid resize");
    ASSERT_REPORTS(assert_null(crt_aligned_offset_realloc(pointer, SMALL, ALIGNMENT, OFFSET)),
                   "invalid resize");
    ASSERT_REPORTS(assert_true(crt_msize(pointer) == SIZE_MAX), "invalid size query");
    ASSERT_REPORTS(assert_true(crt_aligned_msize(pointer, ALIGNMENT, 0) == SIZE_MAX), "invalid size query");
}

static void tolerated_faults_are_named_and_change_nothing(void **state)
{
    (void)state;
    char *live = crt_calloc(1, SMALL);
    char *freed = crt_malloc(SMALL);
    crt_free(freed);
    ASSERT_REPORTS(crt_free(freed), "double free");
    ASSERT_REPORTS(crt_aligned_free(freed), "double free");
    assert_unusable(freed);

    char on_stack[SMALL] = "";
    char *const strays[] = {live + 1, live + ALIGNMENT, on_stack + ALIGNMENT};
    for (size_t i = 0; i < sizeof strays / sizeof strays[0]; i++) {
        ASSERT_REPORTS(crt_free(strays[i]), "invalid free");
        ASSERT_REPORTS(crt_aligned_free(strays[i]), "invalid free");
        assert_unusable(strays[i]);
    }
    assert_int_equal(crt_msize(live), SMALL);
    crt_free(live);
}

static void second_aligned_free_spares_other_blocks(void **state)
{
    (void)state;
    char *first = crt_aligned_malloc(ALIGNMENT, ALIGNMENT);
    char *second = crt_aligned_malloc(ALIGNMENT, ALIGNMENT);
    assert_ptr_equal(second, first + ALIGNMENT);
    ((void **)second)[-1] = first;
    crt_aligned_free(second);
    ASSERT_REPORTS(crt_aligned_free(second), "double free");
    crt_aligned_free(first);

    void *padded = crt_aligned_offset_malloc(SMALL, ALIGNMENT, OFFSET);
    void *base = fake_host_aligned_base(padded);
    crt_aligned_free(padded);
    assert_ptr_equal(crt_malloc(SMALL + fake_host_padding(ALIGNMENT, OFFSET)), base);
    ASSERT_REPORTS(crt_aligned_free(padded), "invalid free");
    crt_free(base);
}

static void walk_refuses_an_entry_that_was_never_a_block(void **state)
{
    (void)state;
    char *block = crt_malloc(SMALL);
    assert_int_equal(crt_heapwalk(&(struct crt_heap_info){.entry = block + 1}), CRT_HEAP_BAD_NODE);
    assert_int_equal(crt_heapwalk(&(struct crt_heap_info){.entry = &block}), CRT_HEAP_BAD_NODE);
    crt_free(block);
    assert_int_equal(host.error, 0);
}

static void heapchk_reports_the_validators_verdict(void **state)
{
    (void)state;
    heap_is_damaged = true;
    assert_int_equal(crt_heapchk(), CRT_HEAP_BAD_NODE);
    heap_is_damaged = false;
    assert_int_equal(crt_heapchk(), CRT_HEAP_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(handler_rescues_every_function_in_mode_1, reset),
        cmocka_unit_test_setup(new_and_nh_malloc_use_the_handler_in_mode_0, reset),
        cmocka_unit_test_setup(nh_malloc_without_its_flag_ignores_the_mode, reset),
        cmocka_unit_test_setup(runtimes_handler_serves_when_we_have_none, reset),
        cmocka_unit_test_setup(new_with_a_bad_alignment_is_invalid, reset),
        cmocka_unit_test_setup(aligned_block_shrinks_without_new_memory, reset),
        cmocka_unit_test_setup(foreign_block_survives_a_refusal, reset),
        cmocka_unit_test_setup(tolerated_faults_are_named_and_change_nothing, reset),
        cmocka_unit_test_setup(second_aligned_free_spares_other_blocks, reset),
        cmocka_unit_test_setup(walk_refuses_an_entry_that_was_never_a_block, reset),
        cmocka_unit_test_setup(heapchk_reports_the_validators_verdict, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
