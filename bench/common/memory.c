#include "common/memory.h"

#include "base/bits.h"
#include "common/basics.h"
#include "common/threads.h"

#include <math.h>
#include <psapi.h>
#include <stdatomic.h>
#include <string.h>

enum { TABLE_GRANULE = 4096 };

#define SLEEP_PER_SCAN_TIME 3.0

static atomic_size_t table_bytes;

/* Held while sampling, and for good once watching stops. It guards `peak_commit`. */
static SRWLOCK sampling = SRWLOCK_INIT;
static double peak_commit;

void *allocate_table(size_t count, size_t size)
{
    size_t bytes = align_up(count * size, TABLE_GRANULE);
    /* Counted first, so that no sample takes the table for the heap's. */
    table_bytes += bytes;
    void *table = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!table)
        fail("no room for a table of %zu bytes", bytes);
    return memset(table, 0, bytes);
}

static bool is_charged(const MEMORY_BASIC_INFORMATION *region)
{
    if (region->State != MEM_COMMIT)
        return false;
    return region->Type == MEM_PRIVATE ||
           (region->Type == MEM_IMAGE && (region->Protect & (PAGE_READWRITE | PAGE_WRITECOPY)));
}

double committed_bytes(void)
{
    size_t total = 0;
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region);
         at = (const char *)region.BaseAddress + region.RegionSize)
        if (is_charged(&region))
            total += region.RegionSize;
    return (double)total - (double)table_bytes;
}

/* A scan holds up the heap's calls to the OS, so a slow one is followed by a longer rest. */
static DWORD WINAPI sample_commit(void *unused)
{
    (void)unused;
    for (;;) {
        AcquireSRWLockExclusive(&sampling);
        double start = clock_seconds();
        peak_commit = fmax(peak_commit, committed_bytes());
        ReleaseSRWLockExclusive(&sampling);
        Sleep(1 + (DWORD)(SLEEP_PER_SCAN_TIME * (clock_seconds() - start) * MILLISECONDS_PER_SECOND));
    }
    return 0;
}

/* Wine's PeakPagefileUsage is neither a peak nor commit: it is the anonymous memory resident just now. */
void start_watching_memory(void)
{
    if (!wine_version())
        return;
    CloseHandle(start_thread(sample_commit, NULL));
    for (bool has_sampled = false; !has_sampled; SwitchToThread()) {
        AcquireSRWLockExclusive(&sampling);
        has_sampled = peak_commit > 0;
        ReleaseSRWLockExclusive(&sampling);
    }
}

struct memory_peaks stop_watching_memory(void)
{
    AcquireSRWLockExclusive(&sampling);
    PROCESS_MEMORY_COUNTERS counters;
    if (!GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters))
        fail("cannot read the memory counters (error %lu)", GetLastError());
    double tables = (double)table_bytes;
    return (struct memory_peaks){
        .working_set = (double)counters.PeakWorkingSetSize - tables,
        .commit = wine_version() ? fmax(peak_commit, committed_bytes())
                                 : (double)counters.PeakPagefileUsage - tables,
    };
}
