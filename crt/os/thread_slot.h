/* Pointer-sized variables of which each thread has its own copy, in the image's static TLS. The loader sets
 * them up, so they work before DllMain and after DLL_THREAD_DETACH, and use no TlsAlloc index.
 *
 *     extern THREAD_SLOT struct thing *mine;         in a header
 *     THREAD_SLOT struct thing *mine = &initial;     in one source file
 *     thread_slot_get(mine), thread_slot_set(mine, value)
 */
#pragma once

#if defined(_WIN32) && !defined(__clang__)

/* MinGW's gcc emulates _Thread_local with malloc, and C has no way to name a section-relative address. */
#define THREAD_SLOT __attribute__((section(".tls$CRTHEAP")))

extern unsigned long _tls_index;

/* The PE specification puts the array of TLS blocks at this place in the thread's environment block. */
#ifdef _WIN64
#define THREAD_BLOCK_ARRAY "%%gs:0x58"
#define THREAD_SLOT_AT(name, block) #name "@secrel32(" block ")"
#else
#define THREAD_BLOCK_ARRAY "%%fs:0x2C"
#define THREAD_SLOT_AT(name, block) "_" #name "@secrel32(" block ")"
#endif

static inline __attribute__((always_inline)) void *thread_block(void)
{
    void **blocks;
    __asm__ volatile("mov " THREAD_BLOCK_ARRAY ", %0" : "=r"(blocks));
    return blocks[_tls_index];
}

#define thread_slot_get(name)                                                                                \
    __extension__({                                                                                          \
        __typeof__(name) slot_value;                                                                         \
        __asm__ volatile("mov " THREAD_SLOT_AT(name, "%1") ", %0" : "=r"(slot_value) : "r"(thread_block())); \
        slot_value;                                                                                          \
    })

#define thread_slot_set(name, value)                                       \
    __asm__ volatile("mov %0, " THREAD_SLOT_AT(name, "%1")                 \
                     :                                                     \
                     : "r"((__typeof__(name))(value)), "r"(thread_block()) \
                     : "memory")

#else

#define THREAD_SLOT _Thread_local
#define thread_slot_get(name) (name)
#define thread_slot_set(name, value) ((void)((name) = (value)))

#endif
