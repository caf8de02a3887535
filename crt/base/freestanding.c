/* The <string.h> functions that the DLLs and the compiler call. ntdll's copies are not documented, and under
 * Wine they move a byte at a time, which realloc and calloc cannot afford. */
#include <emmintrin.h>
#include <stdint.h>
#include <string.h>
#include <windows.h> /* __movsb and __stosb */

/* From here on, the start-up cost of a string instruction is repaid. */
enum { VECTOR = sizeof(__m128i), STRING_INSTRUCTION_MIN = 2048 };

#define LOAD(address) _mm_loadu_si128((const __m128i *)(const void *)(address))
#define STORE(address, value) _mm_storeu_si128((__m128i *)(void *)(address), value)

/* Copies `size` bytes, from one to two times the width of `type`, as two pieces that may overlap. */
#define COPY_ENDS(type, to, from, size)                                      \
    do {                                                                     \
        type head, tail;                                                     \
        __builtin_memcpy(&head, from, sizeof head);                          \
        __builtin_memcpy(&tail, (from) + (size) - sizeof tail, sizeof tail); \
        __builtin_memcpy(to, &head, sizeof head);                            \
        __builtin_memcpy((to) + (size) - sizeof tail, &tail, sizeof tail);   \
    } while (0)

static inline void copy_short(unsigned char *to, const unsigned char *from, size_t size)
{
    if (size >= VECTOR)
        COPY_ENDS(__m128i, to, from, size);
    else if (size >= sizeof(uint64_t))
        COPY_ENDS(uint64_t, to, from, size);
    else if (size >= sizeof(uint32_t))
        COPY_ENDS(uint32_t, to, from, size);
    else if (size >= sizeof(uint16_t))
        COPY_ENDS(uint16_t, to, from, size);
    else if (size)
        *to = *from;
}

static inline void copy_pair(unsigned char *to, const unsigned char *from)
{
    STORE(to, LOAD(from));
    STORE(to + VECTOR, LOAD(from + VECTOR));
}

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    unsigned char *to = destination;
    const unsigned char *from = source;
    if (size <= 2 * VECTOR) {
        copy_short(to, from, size);
    } else if (size < STRING_INSTRUCTION_MIN) {
        size_t last = size - 2 * VECTOR;
        for (size_t at = 0; at < last; at += 2 * VECTOR)
            copy_pair(to + at, from + at);
        copy_pair(to + last, from + last);
    } else {
        __movsb(to, from, size);
    }
    return destination;
}

void *memset(void *destination, int value, size_t size)
{
    unsigned char *to = destination;
    __m128i fill = _mm_set1_epi8((char)value);
    if (size <= 2 * VECTOR) {
        const __m128i pattern[] = {fill, fill};
        copy_short(to, (const unsigned char *)pattern, size);
    } else if (size < STRING_INSTRUCTION_MIN) {
        unsigned char *last = to + size - 2 * VECTOR;
        for (; to < last; to += 2 * VECTOR) {
            STORE(to, fill);
            STORE(to + VECTOR, fill);
        }
        STORE(last, fill);
        STORE(last + VECTOR, fill);
    } else {
        __stosb(to, (unsigned char)value, size);
    }
    return destination;
}

void *memmove(void *destination, const void *source, size_t size)
{
    unsigned char *to = destination;
    const unsigned char *from = source;
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        __movsb(to, from, size);
    } else {
        while (size--)
            to[size] = from[size];
    }
    return destination;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left;
    const unsigned char *b = right;
    for (size_t at = 0; at < size; at++)
        if (a[at] != b[at])
            return a[at] - b[at];
    return 0;
}

size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return (unsigned char)*left - (unsigned char)*right;
}
