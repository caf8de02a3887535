/* Pointer-sized variables of which each thread has its own copy, in the image's static TLS. The loader sets
 * them up, so they work before DllMain and after DLL_THREAD_DETACH, and use no TlsAlloc index.
 *
 *     extern THREAD_SLOT struct thing *mine;         in a header
 *     THREAD_SLOT struct thing *mine = &initial;     in one source file
 *     thread_slot_get(mine), thread_slot_set(mine, value)
 */
#pragma once

#include "base/atomics.h"
#include "base/attributes.h"

#include <stdint.h>

#ifdef _WIN32

/* Reads a pointer from this thread's environment block. The intrinsics for that need all of <windows.h>. */
ALWAYS_INLINE void *thread_environment_read(size_t offset)
{
#ifdef _WIN64
    return *(void *volatile __seg_gs *)offset;
#else
    return *(void *volatile __seg_fs *)offset;
#endif
}

/* One slot of TlsAlloc's that mirrors a THREAD_SLOT, because it is read with one load in place of three.
 * It reads as NULL before quick_slot_reserve, and for good if the 64 inline slots were taken by then. */
extern _Atomic size_t quick_slot_offset;
void quick_slot_reserve(void);
void quick_slot_set(void *value);

ALWAYS_INLINE void *quick_slot_get(void)
{
    size_t offset = load_relaxed(&quick_slot_offset);
    return likely(offset) ? thread_environment_read(offset) : NULL;
}

#else

#define quick_slot_set(value) ((void)(value))
#define quick_slot_get() NULL

#endif

#if defined(_WIN32) && !defined(__clang__)

/* MinGW's gcc emulates _Thread_local with malloc, so this follows the PE specification by hand. */
#define THREAD_SLOT __attribute__((section(".tls$CRTHEAP")))

extern unsigned long _tls_index;
extern void *_tls_start;

/* The offset is worked out at run time: GNU ld 2.40 wrongly rebases a section-relative one. */
ALWAYS_INLINE void *thread_copy_of(const void *slot)
{
    size_t block_array = sizeof(void *) == sizeof(uint32_t) ? 0x2C : 0x58;
    __asm__("" : "+r"(block_array)); /* gcc takes a small constant address for a null pointer */
    char *const *blocks = thread_environment_read(block_array);
    return blocks[_tls_index] + ((uintptr_t)slot - (uintptr_t)&_tls_start);
}

#define THIS_THREADS(name) (*(__typeof__(name) *)thread_copy_of(&(name)))

#else

#define THREAD_SLOT _Thread_local
#define THIS_THREADS(name) (name)

#endif

#define thread_slot_get(name) THIS_THREADS(name)
#define thread_slot_set(name, value) ((void)(THIS_THREADS(name) = (value)))
