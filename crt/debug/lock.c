#include "debug/lock.h"

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

enum { SPINS = 200, YIELDS = 16 };

static bool has_ended(DWORD thread_id)
{
    DWORD last_error = GetLastError();
    HANDLE thread = OpenThread(SYNCHRONIZE, FALSE, thread_id);
    bool ended =
        thread ? WaitForSingleObject(thread, 0) == WAIT_OBJECT_0 : GetLastError() == ERROR_INVALID_PARAMETER;
    if (thread)
        CloseHandle(thread);
    SetLastError(last_error);
    return ended;
}

bool process_is_exiting(void)
{
    return RtlDllShutdownInProgress();
}

bool lock_inherit(struct lock *lock)
{
    DWORD self = current_thread_id();
    DWORD holder = load_relaxed(&lock->holder);
    /* No thread takes a lock twice, so its own id there is that of an ended thread, reused. */
    bool orphaned = holder && (holder == self || process_is_exiting() || has_ended(holder));
    return orphaned && atomic_compare_exchange_strong(&lock->holder, &holder, self);
}

bool lock_take(struct lock *lock)
{
    for (unsigned round = 0; load_relaxed(&lock->holder) || !lock_try(lock); round++) {
        if (round < SPINS)
            YieldProcessor();
        else if (round < SPINS + YIELDS)
            SwitchToThread();
        else if (lock_inherit(lock))
            return true;
        else
            Sleep(1);
    }
    return false;
}
