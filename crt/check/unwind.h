/* Walks the calling thread's stack. Addresses come innermost first, and each function returns their number.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <windows.h>

enum { TRAIL_CAPACITY = 40 };

/* The stack words that steered a walk. While they hold the same values, a walk from the same place gives the
 * same result. A count of 0, or one above the capacity, promises nothing. */
struct unwind_trail {
    size_t count;
    const uintptr_t *words[TRAIL_CAPACITY];
};

/* The return addresses from `first` outwards. `first` is the return address of an active frame close by, and
 * always begins the result. On x86 the frames below it must keep frame pointers. */
size_t unwind_from_caller(const void *first, uintptr_t *addresses, size_t capacity,
                          struct unwind_trail *trail);

/* The instruction that `context` stands at, then the return addresses. */
size_t unwind_from_context(const CONTEXT *context, uintptr_t *addresses, size_t capacity);

/* Drops what was learnt about code that is being unloaded. */
void unwind_forget(uintptr_t base, size_t size);

/* The frames below `first` number no more than this. */
enum { UNWIND_MAX_SKIPPED = 16 };
