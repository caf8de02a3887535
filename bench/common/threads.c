#include "common/threads.h"

#include "common/basics.h"

HANDLE start_thread(LPTHREAD_START_ROUTINE body, void *argument)
{
    HANDLE thread = CreateThread(NULL, 0, body, argument, 0, NULL);
    if (!thread)
        fail("cannot start a thread (error %lu)", GetLastError());
    return thread;
}

void join_thread(HANDLE thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void barrier_wait(struct barrier *barrier)
{
    AcquireSRWLockExclusive(&barrier->lock);
    if (--barrier->parties == 0)
        WakeAllConditionVariable(&barrier->all_arrived);
    while (barrier->parties > 0)
        SleepConditionVariableSRW(&barrier->all_arrived, &barrier->lock, INFINITE, 0);
    ReleaseSRWLockExclusive(&barrier->lock);
}
