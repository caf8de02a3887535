/* A thread's environment block, which starts with an NT_TIB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <windows.h>

/* The pages that hold its TLS slots, and where it keeps the allocation that its stack lies in. Microsoft does
 * not document the second; it is only ever compared, so a wrong value makes the leak scan read more. */
#ifdef _WIN64
enum { TEB_SIZE = 0x2000, TEB_STACK_ALLOCATION = 0x1478 };
#else
enum { TEB_SIZE = 0x1000, TEB_STACK_ALLOCATION = 0xE0C };
#endif

static inline const void *tib_stack_allocation(const NT_TIB *tib)
{
    return *(const void *const *)((const char *)tib + TEB_STACK_ALLOCATION);
}

/* NtCurrentTeb, which MinGW writes in a way that gcc takes for a null pointer's use. */
static inline NT_TIB *current_tib(void)
{
    NT_TIB *tib;
#ifdef _WIN64
    __asm__ volatile("mov %%gs:%c1, %0" : "=r"(tib) : "i"(offsetof(NT_TIB, Self)));
#else
    __asm__ volatile("mov %%fs:%c1, %0" : "=r"(tib) : "i"(offsetof(NT_TIB, Self)));
#endif
    return tib;
}

/* The field holds a small version number until the thread is converted. */
static inline bool tib_runs_fibers(const NT_TIB *tib)
{
    return (uintptr_t)tib->FiberData > UINT16_MAX;
}
