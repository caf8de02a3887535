/* Lock-free sets of available things. A set bit is available; clearing it claims it (acquire), and setting it
 * again hands it on (release). A claim that loses a race is undone, so nobody ever waits. */
#pragma once

#include "base/atomics.h"
#include "base/bits.h"

#define BITMAP_NONE SIZE_MAX

typedef _Atomic size_t bitmap_word;

struct bitmap {
    bitmap_word *words;
    size_t word_count;
    _Atomic size_t available; /* never less than the number of set bits; lets a search skip a full bitmap */
};

/* Claims the lowest run of `count` bits that are also set in `filter`, if there is a filter. */
size_t bitmap_claim_any(struct bitmap *bitmap, const bitmap_word *filter, size_t count);

/* Claims all of these bits or none. They may reach past the end. */
bool bitmap_claim(struct bitmap *bitmap, size_t first, size_t count);
void bitmap_release(struct bitmap *bitmap, size_t first, size_t count);

/* For words that describe the things rather than hand them out. */
void bits_set(bitmap_word *words, size_t first, size_t count);
void bits_clear(bitmap_word *words, size_t first, size_t count);

static inline bool bit_is_set(const bitmap_word *words, size_t bit)
{
    return load_relaxed(&words[bit / WORD_BITS]) >> (bit % WORD_BITS) & 1;
}

/* The length of the run of set bits that starts at bit `first` of a word. */
static inline size_t run_length(size_t word, size_t first)
{
    size_t gaps = ~(word >> first);
    return gaps ? lowest_bit(gaps) : WORD_BITS;
}
