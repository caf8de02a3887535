/* What the program has chosen through the crtdbg setters. */
#pragma once

#include <crtdbg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/atomics.h"

/* The upper half of the flags is the number of calls between automatic checks. */
enum { CHECK_FREQUENCY_SHIFT = 16 };

/* Any thread may write these, and programs write the first two through plain pointers. */
struct settings {
    _Atomic int flags;
    _Atomic long break_request;
    _Atomic(_CRT_ALLOC_HOOK) alloc_hook;
    _Atomic(_CRT_DUMP_CLIENT) dump_client;
    _Atomic size_t fill_threshold;
    _Atomic uintptr_t libraries; /* the toolchain's code in the program, whose blocks are CRT blocks */
    _Atomic size_t libraries_size;
};

extern struct settings settings;

static inline bool flag_is_set(int flag)
{
    return (load_relaxed(&settings.flags) & flag) != 0;
}

static inline bool is_library_code(const void *address)
{
    return (uintptr_t)address - load_relaxed(&settings.libraries) < load_relaxed(&settings.libraries_size);
}

static inline unsigned check_frequency(int flags)
{
    return (unsigned)flags >> CHECK_FREQUENCY_SHIFT;
}
