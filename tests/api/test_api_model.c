/* Seeded random calls on plain and aligned blocks, ours and the runtime's, checked against a model. */
#include "api/contract.h"
#include "api/exports.h"
#include "api/fake_host.h"
#include "base/bits.h"
#include "support/test.h"

#include <crtheap.h>

enum {
    SLOTS = 48,
    STEPS = 12000,
    MAX_SIZE_BITS = 14,
    RARE_SIZE_BITS = 19,
    RARITY = 64,
    MAX_ALIGNMENT_BITS = 18
};

/* Every byte of a live block holds `fill`. */
struct model {
    unsigned char *block;
    size_t size, alignment, offset; /* an alignment of 0 is a plain block */
    bool foreign;                   /* in the runtime's heap */
    bool by_runtime;                /* laid out by the runtime, in either heap */
    unsigned char fill;
};

static uint32_t seed;
static bool shared;

static size_t random_below(size_t limit)
{
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return seed % limit;
}

static size_t random_size(size_t offset)
{
    size_t bits = random_below(RARITY) == 0 ? RARE_SIZE_BITS : random_below(MAX_SIZE_BITS + 1);
    return offset + 1 + random_below((size_t)1 << bits);
}

static void choose_alignment(struct model *model)
{
    model->alignment = (size_t)1 << random_below(random_below(MAX_ALIGNMENT_BITS) + 1);
    model->offset = random_below(2) ? 0 : random_below(40);
}

static void assert_bytes(const unsigned char *bytes, size_t count, unsigned char value)
{
    assert_true(count == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0));
}

static void check_and_refill(struct model *model)
{
    assert_non_null(model->block);
    assert_int_equal(crtheap_owns(model->block), !model->foreign);
    if (model->alignment == 0) {
        assert_int_equal(crt_msize(model->block), model->size);
    } else {
        assert_int_equal(((uintptr_t)model->block + model->offset) % model->alignment, 0);
        assert_int_equal(crt_aligned_msize(model->block, model->alignment, model->offset), model->size);
    }
    if (model->alignment != 0 && (shared || model->foreign)) {
        size_t total = crt_msize(fake_host_aligned_base(model->block));
        assert_int_equal(total - fake_host_padding(model->alignment, model->offset), model->size);
    }
    model->fill = (unsigned char)(1 + random_below(UINT8_MAX));
    memset(model->block, model->fill, model->size);
}

static void *allocate_aligned(const struct model *model)
{
    if (model->by_runtime)
        return fake_host_aligned_malloc(model->foreign ? fake_host_malloc : crt_malloc, model->size,
                                        model->alignment, model->offset);
    if (random_below(4) == 0) {
        void *block = crt_aligned_offset_recalloc(NULL, 1, model->size, model->alignment, model->offset);
        assert_bytes(block, model->size, 0);
        return block;
    }
    if (model->offset == 0)
        return crt_aligned_malloc(model->size, model->alignment);
    return crt_aligned_offset_malloc(model->size, model->alignment, model->offset);
}

static void allocate(struct model *model)
{
    *model = (struct model){.foreign = random_below(4) == 0};
    model->by_runtime = model->foreign || (shared && random_below(4) == 0);
    if (random_below(3) != 0)
        choose_alignment(model);
    model->size = random_size(model->offset);
    if (model->alignment != 0)
        model->block = allocate_aligned(model);
    else
        model->block = model->foreign ? fake_host_malloc(model->size) : crt_malloc(model->size);
}

static void resize(struct model *model, bool zeroed)
{
    bool end_is_known = !shared && !model->foreign;
    if (model->alignment != 0 && (!zeroed || end_is_known) && random_below(2))
        choose_alignment(model);
    size_t size = random_size(model->offset);
    size_t kept = min_size(size, model->size);
    if (model->alignment == 0)
        model->block = zeroed ? crt_recalloc(model->block, size, 1) : crt_realloc(model->block, size);
    else if (zeroed)
        model->block = crt_aligned_offset_recalloc(model->block, 1, size, model->alignment, model->offset);
    else
        model->block = crt_aligned_offset_realloc(model->block, size, model->alignment, model->offset);
    assert_non_null(model->block);
    assert_bytes(model->block, kept, model->fill);
    if (zeroed)
        assert_bytes(model->block + kept, size - kept, 0);
    model->size = size;
}

static void expand(struct model *model)
{
    size_t size = random_size(0);
    if (crt_expand(model->block, size) == model->block) {
        model->size = size;
        return;
    }
    assert_true(size > model->size && host.error != 0);
    host.error = 0;
}

static void release(struct model *model)
{
    (model->alignment != 0 ? crt_aligned_free : crt_free)(model->block);
    model->block = NULL;
}

static void step(struct model *model)
{
    size_t choice = random_below(4);
    if (model->block == NULL) {
        allocate(model);
    } else {
        assert_bytes(model->block, model->size, model->fill);
        if (choice == 0) {
            release(model);
            return;
        }
        if (choice == 1 && model->alignment == 0)
            expand(model);
        else
            resize(model, choice == 2);
    }
    check_and_refill(model);
}

static void run_model(bool on_wine, bool share)
{
    struct model models[SLOTS] = {0};
    seed = 20260101;
    host.is_wine = on_wine;
    shared = share;
    if (share)
        api_share_aligned_blocks();
    for (size_t i = 0; i < STEPS; i++)
        step(&models[random_below(SLOTS)]);
    for (size_t i = 0; i < SLOTS; i++)
        release(&models[i]);

    struct crtheap_stats stats;
    crtheap_get_stats(&stats);
    assert_int_equal(stats.live_blocks, 0);
    assert_int_equal(host.live_blocks, 0);
    assert_int_equal(host.error, 0);
    assert_string_equal(host.printed, "");
    assert_int_equal(crt_heapchk(), CRT_HEAP_OK);
}

static void beside_microsofts_runtime(void **state)
{
    (void)state;
    run_model(false, false);
}

static void beside_wines_runtime(void **state)
{
    (void)state;
    run_model(true, false);
}

static void under_microsofts_runtime(void **state)
{
    (void)state;
    run_model(false, true);
}

static void under_wines_runtime(void **state)
{
    (void)state;
    run_model(true, true);
}

static void empty_aligned_blocks_stay_inside_their_base(void **state)
{
    (void)state;
    for (size_t alignment = 1; alignment <= 2 * KIB; alignment *= 2) {
        host.is_wine = true;
        char *block = crt_aligned_malloc(0, alignment);
        char *base = fake_host_aligned_base(block);
        assert_in_range(block - base, sizeof(void *), crt_msize(base) - 1);
        assert_int_equal(crt_aligned_msize(block, alignment, 0), 0);
        crt_aligned_free(block);
    }
}

static void native_block_changes_layout_once_shared(void **state)
{
    (void)state;
    const size_t alignment = 64;
    char *block = memcpy(crt_aligned_malloc(sizeof "text", alignment), "text", sizeof "text");
    assert_int_equal(crt_msize(block), sizeof "text");
    api_share_aligned_blocks();
    block = crt_aligned_recalloc(block, 2, alignment, alignment);
    assert_string_equal(block, "text");
    assert_bytes((unsigned char *)block + sizeof "text", 2 * alignment - sizeof "text", 0);
    crt_free(fake_host_aligned_base(block));
    assert_string_equal(host.printed, "");
}

/* After each move a neighbour takes the room behind the block, so that it has only the room it was given. */
static void growing_aligned_block_is_seldom_copied(void **state)
{
    (void)state;
    enum { ALIGNMENT = 64, STEP = 16 * KIB, FINAL = 8 * MIB, COPIES_MAX = 5 };
    static void *neighbours[FINAL / STEP];
    size_t moves = 0, copied = 0;
    void *block = NULL;
    for (size_t size = STEP; size <= FINAL; size += STEP) {
        void *grown = crt_aligned_realloc(block, size, ALIGNMENT);
        assert_int_equal((uintptr_t)grown % ALIGNMENT, 0);
        if (grown != block) {
            copied += size;
            neighbours[moves++] = crt_malloc(2 * size);
        }
        block = grown;
        assert_in_range(copied, 1, COPIES_MAX * FINAL);
    }
    crt_aligned_free(block);
    while (moves > 0)
        crt_free(neighbours[--moves]);
}

/* Leaves stale bytes in the slots that the next blocks of about this size will get. */
static void soil(size_t size)
{
    void *blocks[SLOTS];
    for (size_t i = 0; i < SLOTS; i++)
        blocks[i] = memset(crt_malloc(size), UINT8_MAX, size);
    for (size_t i = 0; i < SLOTS; i++)
        crt_free(blocks[i]);
}

static void change_alignment(size_t from, size_t to)
{
    const size_t size = 300, grown = 2000;
    unsigned char *blocks[SLOTS];
    soil(size + fake_host_padding(from, 0));
    for (size_t i = 0; i < SLOTS; i++)
        blocks[i] = memset(crt_aligned_malloc(size, from), 1, size);
    for (size_t i = 0; i < SLOTS; i++) {
        /* Such a block may as well be one that the runtime made with the new alignment. */
        bool may_lose_end = to > from && (uintptr_t)blocks[i] % to == 0;
        unsigned char *block = crt_aligned_recalloc(blocks[i], 1, grown, to);
        assert_bytes(block, may_lose_end ? size - (to - from) : size, 1);
        assert_bytes(block + size, grown - size, 0);
        crt_aligned_free(block);
    }
}

static void shared_block_is_recalloced_to_a_new_alignment(void **state)
{
    (void)state;
    const size_t widest = 256;
    api_share_aligned_blocks();
    for (int on_wine = 0; on_wine <= 1; on_wine++) {
        host.is_wine = on_wine;
        for (size_t from = sizeof(void *); from <= widest; from *= 2)
            for (size_t to = sizeof(void *); to <= widest; to *= 2)
                change_alignment(from, to);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(beside_microsofts_runtime, fake_host_reset),
        cmocka_unit_test_setup(beside_wines_runtime, fake_host_reset),
        cmocka_unit_test_setup(under_microsofts_runtime, fake_host_reset),
        cmocka_unit_test_setup(under_wines_runtime, fake_host_reset),
        cmocka_unit_test_setup(empty_aligned_blocks_stay_inside_their_base, fake_host_reset),
        cmocka_unit_test_setup(shared_block_is_recalloced_to_a_new_alignment, fake_host_reset),
        cmocka_unit_test_setup(growing_aligned_block_is_seldom_copied, fake_host_reset),
        cmocka_unit_test_setup(native_block_changes_layout_once_shared, fake_host_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
