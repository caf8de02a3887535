#include "check/threads.h"

#include <tlhelp32.h>
#include <winternl.h>

#include "check/pages.h"

enum { ENDING_PATIENCE_MS = 1000 };

/* What NtQueryInformationThread gives for ThreadBasicInformation. */
struct basic_information {
    NTSTATUS exit_status;
    const NT_TIB *tib;
    HANDLE process_id, thread_id;
    ULONG_PTR affinity;
    LONG priority, base_priority;
};

static bool next_other_thread(HANDLE snapshot, THREADENTRY32 *entry)
{
    for (;;) {
        bool first = entry->dwSize == 0;
        entry->dwSize = sizeof *entry;
        if (!(first ? Thread32First : Thread32Next)(snapshot, entry))
            return false;
        if (entry->th32OwnerProcessID == GetCurrentProcessId() && entry->th32ThreadID != GetCurrentThreadId())
            return true;
    }
}

/* Windows frees a thread's stack after it has begun to refuse these calls, and must not do so under the scan.
 */
static void let_end(HANDLE thread)
{
    WaitForSingleObject(thread, ENDING_PATIENCE_MS);
    CloseHandle(thread);
}

/* A thread that cannot be opened has ended meanwhile, and one that cannot be suspended is ending. */
static void stop(struct stopped_threads *stopped, DWORD id)
{
    HANDLE handle = OpenThread(
        THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION | SYNCHRONIZE, FALSE, id);
    if (handle == NULL)
        return;
    struct basic_information basics;
    if (NT_SUCCESS(NtQueryInformationThread(handle, ThreadBasicInformation, &basics, sizeof basics, NULL)) &&
        basics.exit_status == STILL_ACTIVE && SuspendThread(handle) != (DWORD)-1)
        stopped->threads[stopped->count++] = (struct stopped_thread){.handle = handle, .tib = basics.tib};
    else
        let_end(handle);
}

bool threads_stop(struct stopped_threads *stopped)
{
    *stopped = (struct stopped_threads){0};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return false;
    for (THREADENTRY32 entry = {0}; next_other_thread(snapshot, &entry);)
        stopped->capacity++;
    stopped->threads = pages_alloc(stopped->capacity * sizeof *stopped->threads);
    for (THREADENTRY32 entry = {0}; stopped->threads != NULL && next_other_thread(snapshot, &entry);)
        stop(stopped, entry.th32ThreadID);
    CloseHandle(snapshot);

    /* Suspension takes effect some time after it is asked for. Reading the registers waits for that. */
    for (size_t i = 0; i < stopped->count; i++)
        GetThreadContext(stopped->threads[i].handle, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
    return stopped->threads != NULL;
}

void threads_resume(struct stopped_threads *stopped)
{
    for (size_t i = 0; i < stopped->count; i++) {
        ResumeThread(stopped->threads[i].handle);
        CloseHandle(stopped->threads[i].handle);
    }
    pages_free(stopped->threads, stopped->capacity * sizeof *stopped->threads);
}
