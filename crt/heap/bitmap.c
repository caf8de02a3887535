#include "heap/bitmap.h"

static size_t next_word_start(size_t bit)
{
    return align_down(bit, WORD_BITS) + WORD_BITS;
}

/* The bits from `first` up to `end` that lie in the same word as `first`. */
static size_t word_mask(size_t first, size_t end)
{
    size_t count = min_size(end, next_word_start(first)) - first;
    return SIZE_MAX >> (WORD_BITS - count) << (first % WORD_BITS);
}

void bits_set(bitmap_word *words, size_t first, size_t count)
{
    for (size_t bit = first, end = first + count; bit < end; bit = next_word_start(bit))
        atomic_fetch_or(&words[bit / WORD_BITS], word_mask(bit, end));
}

void bits_clear(bitmap_word *words, size_t first, size_t count)
{
    for (size_t bit = first, end = first + count; bit < end; bit = next_word_start(bit))
        atomic_fetch_and(&words[bit / WORD_BITS], ~word_mask(bit, end));
}

static bool claim_in_word(bitmap_word *word, size_t mask)
{
    size_t seen = load_relaxed(word);
    while ((seen & mask) == mask)
        if (atomic_compare_exchange_weak(word, &seen, seen & ~mask))
            return true;
    return false;
}

bool bitmap_claim(struct bitmap *bitmap, size_t first, size_t count)
{
    size_t end = first + count;
    if (end > bitmap->word_count * WORD_BITS)
        return false;
    for (size_t bit = first; bit < end; bit = next_word_start(bit)) {
        if (!claim_in_word(&bitmap->words[bit / WORD_BITS], word_mask(bit, end))) {
            bits_set(bitmap->words, first, bit - first);
            return false;
        }
    }
    atomic_fetch_sub(&bitmap->available, count);
    return true;
}

void bitmap_release(struct bitmap *bitmap, size_t first, size_t count)
{
    atomic_fetch_add(&bitmap->available, count);
    bits_set(bitmap->words, first, count);
}

/* The bits of a word at which a run of `count` set bits starts. */
static size_t run_starts(size_t word, size_t count)
{
    for (size_t length = 1; word && length < count;) {
        size_t step = min_size(length, count - length);
        word &= word >> step;
        length += step;
    }
    return word;
}

static size_t find_run(const struct bitmap *bitmap, const bitmap_word *filter, size_t count)
{
    size_t carried = 0; /* the run that ends with the previous word */
    for (size_t index = 0; index < bitmap->word_count; index++) {
        size_t word =
            load_relaxed(&bitmap->words[index]) & (filter ? load_relaxed(&filter[index]) : SIZE_MAX);
        if (!word) {
            carried = 0;
            continue;
        }
        if (carried + run_length(word, 0) >= count)
            return index * WORD_BITS - carried;
        size_t starts = count < WORD_BITS ? run_starts(word, count) : 0;
        if (starts)
            return index * WORD_BITS + lowest_bit(starts);
        carried = ~word ? WORD_BITS - 1 - highest_bit(~word) : carried + WORD_BITS;
    }
    return BITMAP_NONE;
}

size_t bitmap_claim_any(struct bitmap *bitmap, const bitmap_word *filter, size_t count)
{
    while (load_relaxed(&bitmap->available) >= count) {
        size_t first = find_run(bitmap, filter, count);
        if (first == BITMAP_NONE || bitmap_claim(bitmap, first, count))
            return first;
    }
    return BITMAP_NONE;
}
