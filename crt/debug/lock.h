/* A lock that survives the death of its holder. No code of the program may run while one is held. */
#pragma once

#include <stdbool.h>
#include <windows.h>

#include "base/atomics.h"
#include "os/thread_slot.h"

struct lock {
    _Atomic DWORD holder; /* a thread id, or 0 */
};

/* GetCurrentThreadId without the call: the id is the tenth word of the thread's environment block. */
static inline DWORD current_thread_id(void)
{
    enum { OFFSET = 9 * sizeof(void *) };
    return (DWORD)(uintptr_t)thread_environment_read(OFFSET);
}

static inline bool lock_try(struct lock *lock)
{
    DWORD nobody = 0;
    return atomic_compare_exchange_strong(&lock->holder, &nobody, current_thread_id());
}

static inline void lock_release(struct lock *lock)
{
    store_release(&lock->holder, 0);
}

/* Takes the lock if its holder has ended. What the lock guards may then be half changed. */
bool lock_inherit(struct lock *lock);

/* Waits for the lock. Returns true if it was inherited. */
bool lock_take(struct lock *lock);

/* Whether DLLs are being told of the process's exit, by which time every other thread is gone. */
bool process_is_exiting(void);
