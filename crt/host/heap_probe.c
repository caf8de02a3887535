/* Under a debugger, Windows' HeapValidate stops at a breakpoint before it says no. So there a heap is asked
 * only about a block that a walk has placed in one of its reservations. */
#include "host/heap_probe.h"

#include "base/atomics.h"
#include "base/attributes.h"
#include "os/os.h"

/* What walks have found. Only a hint: a reservation can pass to another heap, and two threads can mix their
 * halves of an entry. Either costs a walk or a breakpoint, never a wrong answer. */
static struct placement {
    _Atomic(const void *) reservation;
    _Atomic(HANDLE) heap;
} placements[1021]; /* a prime, since reservations often lie a power of two apart */

static const void *reservation_of(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) != 0 ? region.AllocationBase : NULL;
}

static struct placement *placement_for(const void *reservation)
{
    return &placements[(uintptr_t)reservation / OS_GRANULE % COUNT_OF(placements)];
}

/* The heap in which a walk last found a block of this reservation, or NULL. */
static HANDLE placed_in(const void *reservation)
{
    struct placement *placement = placement_for(reservation);
    return load_relaxed(&placement->reservation) == reservation ? load_relaxed(&placement->heap) : NULL;
}

static bool walk_finds(HANDLE heap, const void *block)
{
    if (!HeapLock(heap))
        return false;
    PROCESS_HEAP_ENTRY entry = {0};
    bool found = false;
    while (!found && HeapWalk(heap, &entry))
        found = (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) &&
                (uintptr_t)block - (uintptr_t)entry.lpData <= entry.cbData;
    bool broke_off = !found && GetLastError() != ERROR_NO_MORE_ITEMS;
    HeapUnlock(heap);
    return found || broke_off;
}

static COLD bool probe_quietly(HANDLE heap, const void *block)
{
    const void *reservation = reservation_of(block);
    HANDLE known = placed_in(reservation);
    if (known != NULL && HeapValidate(known, 0, block))
        return known == heap;
    if (!walk_finds(heap, block) || !HeapValidate(heap, 0, block))
        return false;
    store_relaxed(&placement_for(reservation)->heap, heap);
    store_relaxed(&placement_for(reservation)->reservation, reservation);
    return true;
}

bool heap_probe(HANDLE heap, const void *block)
{
    return IsDebuggerPresent() ? probe_quietly(heap, block) : HeapValidate(heap, 0, block);
}
