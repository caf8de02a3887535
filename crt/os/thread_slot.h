/* Pointer-sized variables of which each thread has its own copy, in the image's static TLS. The loader sets
 * them up, so they work before DllMain and after DLL_THREAD_DETACH, and use no TlsAlloc index. Windows'
 * loader has worker threads with no static TLS: there a slot keeps its initial value.
 *
 *     extern THREAD_SLOT struct thing *mine;         in a header
 *     THREAD_SLOT struct thing *mine = &initial;     in one source file
 *     thread_slot_get(mine), thread_slot_set(mine, value)
 */
#pragma once

#include "base/atomics.h"
#include "base/attributes.h"

#include <stdbool.h>
#include <stddef.h>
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
struct quick_slot {
    AT_END_OF_LINE(1);
    _Atomic size_t offset; /* in the environment block; set once */
};

extern struct quick_slot quick_slot;
void quick_slot_reserve(void);
void quick_slot_set(void *value);

/* With no slot this reads the block's first field, which is NULL or points into the stack. */
ALWAYS_INLINE void *quick_slot_peek(void)
{
    return thread_environment_read(load_relaxed(&quick_slot.offset));
}

ALWAYS_INLINE void *quick_slot_get(void)
{
    size_t offset = load_relaxed(&quick_slot.offset);
    return likely(offset) ? thread_environment_read(offset) : NULL;
}

/* MinGW's gcc emulates _Thread_local with malloc, and clang's assumes that every thread has static TLS. So
 * this follows the PE specification by hand. */
#define THREAD_SLOT __attribute__((section(".tls$CRTHEAP")))

extern unsigned long _tls_index;
extern void *_tls_start;

/* This thread's static TLS, a block for each module; or NULL. */
ALWAYS_INLINE char *const *thread_blocks(void)
{
    size_t offset = sizeof(void *) == sizeof(uint32_t) ? 0x2C : 0x58;
    __asm__("" : "+r"(offset)); /* gcc takes a small constant address for a null pointer */
    return thread_environment_read(offset);
}

/* The offset is worked out at run time: GNU ld 2.40 wrongly rebases a section-relative one. */
ALWAYS_INLINE void *thread_copy_of(void *slot)
{
    char *const *blocks = thread_blocks();
    return likely(blocks) ? blocks[_tls_index] + ((uintptr_t)slot - (uintptr_t)&_tls_start) : slot;
}

#define THIS_THREADS(name) (*(__typeof__(name) *)thread_copy_of((void *)&(name)))
#define thread_has_slots() likely(thread_blocks() != NULL)

#else

#define quick_slot_set(value) ((void)(value))
#define quick_slot_get() NULL

#define THREAD_SLOT _Thread_local
#define THIS_THREADS(name) (name)
#define thread_has_slots() true

#endif

#define thread_slot_get(name) THIS_THREADS(name)
#define thread_slot_set(name, value) (thread_has_slots() ? (void)(THIS_THREADS(name) = (value)) : (void)0)
