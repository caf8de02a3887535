// The checks of the C++ test programs, which print each failure and count them all.
#pragma once

#include <crtheap.h>
#include <stdint.h>

void check(bool passed, const char *text, int line);
#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

// Below _HEAP_MAXREQ, but more than any process has.
inline volatile size_t huge = SIZE_MAX - 0xFFFFF;

inline size_t live_blocks()
{
    crtheap_stats stats;
    crtheap_get_stats(&stats);
    return stats.live_blocks;
}

// Keeps the compiler from removing an allocation, or knowing where a pointer came from.
template <class T> T *used(T *pointer)
{
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

template <class Exception, class Action> bool throws(Action action)
{
    try {
        action();
    } catch (const Exception &) {
        return true;
    }
    return false;
}

// In language.cpp: what holds for the operators under either ABI.
void check_language();
