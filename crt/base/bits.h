/* Arithmetic on sizes and machine words. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define WORD_BITS (sizeof(size_t) * CHAR_BIT)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline bool is_power_of_two(size_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

/* `alignment` is a power of two. */
static inline size_t align_down(size_t value, size_t alignment)
{
    return value & ~(alignment - 1);
}

/* `alignment` is a power of two, and the caller has ruled out overflow. */
static inline size_t align_up(size_t value, size_t alignment)
{
    return align_down(value + alignment - 1, alignment);
}

static inline size_t divide_up(size_t value, size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* The position of the lowest set bit of a word that is not zero. */
static inline unsigned lowest_bit(size_t word)
{
    return (unsigned)(sizeof word > sizeof(unsigned) ? __builtin_ctzll(word) : __builtin_ctz((unsigned)word));
}

/* The position of the highest set bit of a word that is not zero. */
static inline unsigned highest_bit(size_t word)
{
    return (unsigned)(sizeof word > sizeof(unsigned) ? 63 ^ __builtin_clzll(word)
                                                     : 31 ^ __builtin_clz((unsigned)word));
}

/* Adds up ever wider fields. The builtin is a library call without SSE4. */
static inline size_t count_bits(size_t word)
{
    word -= word >> 1 & SIZE_MAX / 3;
    word = (word & SIZE_MAX / 5) + (word >> 2 & SIZE_MAX / 5);
    word = (word + (word >> 4)) & SIZE_MAX / 17;
    return word * (SIZE_MAX / UCHAR_MAX) >> (WORD_BITS - CHAR_BIT);
}

/* Fibonacci hashing, to a result of 1 to 32 bits. */
static inline uint32_t hash_to_bits(uint32_t key, unsigned bits)
{
    enum { GOLDEN_RATIO = 0x61C88647 };
    return key * GOLDEN_RATIO >> (sizeof key * CHAR_BIT - bits);
}
