/* Compiler attributes and hints, for gcc and clang. */
#pragma once

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((noinline, cold))

/* Checks the format at that position. It needs <stdio.h>. */
#ifdef __MINGW32__
#define PRINTF_LIKE(position) __attribute__((format(__MINGW_PRINTF_FORMAT, position, (position) + 1)))
#else
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#endif

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE = 64 };

/* Starts a struct of so many words that every call reads. A processor makes a load wait for any recent store
 * to the same offset in another page, and what every call writes lies at the start of a line. */
#define AT_END_OF_LINE(words) _Alignas(CACHE_LINE) char before[CACHE_LINE - (words) * sizeof(void *)]
