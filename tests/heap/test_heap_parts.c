/* The engine's building blocks, each against a plain model. */
#include "support/test.h"

#include "heap/bitmap.h"
#include "heap/span.h"
#include "model.h"

static void each_size_has_the_smallest_class_that_fits(void **state)
{
    (void)state;
    for (size_t size = 1; size <= SLOT_MAX; size++) {
        unsigned size_class = class_of(size);
        size_t slot_size = class_slot_size(size_class);
        assert_true(slot_size >= size && (size_class == 0 || class_slot_size(size_class - 1) < size));
        assert_int_equal(slot_size % max_size(size & (0 - size), GRANULE), 0);
        assert_true(size > SMALL_MAX || slot_size - size <= SNUG_SLACK_MAX);
    }
    assert_int_equal(class_of(SLOT_MAX), CLASS_COUNT - 1);
}

static void only_slot_starts_are_taken_for_slots(void **state)
{
    (void)state;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        size_t slot_size = class_slot_size(size_class);
        size_t bytes = span_units(size_class) * UNIT;
        struct span span = {.slot_size = (uint32_t)slot_size, .reciprocal = span_reciprocal(slot_size)};
        assert_true(slot_size <= SMALL_MAX || divide_up(bytes, slot_size) <= CACHE_LINE);
        for (size_t offset = 0; offset < bytes; offset++) {
            size_t slot;
            bool starts = span_slot_at(&span, (const void *)offset, &slot);
            if (starts != (offset % slot_size == 0) || (starts && slot != offset / slot_size))
                fail_msg("class %u, offset %u", size_class, (unsigned)offset);
        }
    }
}

enum { WORDS = 5, BITS = WORDS * WORD_BITS };

static size_t lowest_run(const bool *available, size_t count)
{
    for (size_t bit = 0, run = 0; bit < BITS; bit++) {
        run = available[bit] ? run + 1 : 0;
        if (run == count)
            return bit + 1 - count;
    }
    return BITMAP_NONE;
}

static void a_bitmap_hands_out_its_lowest_run(void **state)
{
    (void)state;
    bitmap_word words[WORDS] = {0};
    struct bitmap bitmap = {.words = words, .word_count = WORDS};
    bool available[BITS] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 20000; step++) {
        size_t from = (size_t)next_random(&seed) % BITS;
        size_t end = min_size(from + (size_t)next_random(&seed) % 100, BITS);
        for (size_t bit = from; bit < end; bit++) {
            if (!available[bit])
                bitmap_release(&bitmap, bit, 1);
            available[bit] = true;
        }
        size_t count = random_size(next_random(&seed), BITS);
        size_t first = (size_t)next_random(&seed) % BITS;
        if (step % 2) {
            first = bitmap_claim_any(&bitmap, NULL, count);
            assert_int_equal(first, lowest_run(available, count));
        } else {
            bool possible = first + count <= BITS && !memchr(available + first, false, count);
            assert_int_equal(bitmap_claim(&bitmap, first, count), possible);
            first = possible ? first : BITMAP_NONE;
        }
        if (first != BITMAP_NONE)
            memset(available + first, false, count);
        for (size_t bit = 0; bit < BITS; bit++)
            EXPECT(bit_is_set(words, bit) == available[bit]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_size_has_the_smallest_class_that_fits),
        cmocka_unit_test(only_slot_starts_are_taken_for_slots),
        cmocka_unit_test(a_bitmap_hands_out_its_lowest_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
