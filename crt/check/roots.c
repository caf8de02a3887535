/* A pointer may be kept anywhere, so every writable or private page counts, but for those known to hold only
 * stale copies: dead stack, the free part of the process heap, the engine, and this DLL with its tables. */
#include "check/roots.h"

#include <windows.h>

#include <psapi.h>

#include "base/bits.h"
#include "check/marks.h"
#include "check/pages.h"
#include "check/teb.h"
#include "check/threads.h"
#include "check/wine.h"
#include "heap/heap.h"
#include "host/modules.h"
#include "os/os.h"
#include "redirect/watch.h"

/* A set of addresses. The sweep skips an allocation, or a run of a thread's environment block, that starts at
 * one. When the set is full, more memory is read: that can hide a leak, but never invents one. */
enum { SKIP_BITS = 16, SKIP_SLOTS = 1 << SKIP_BITS, SKIP_LIMIT = SKIP_SLOTS / 2 };
static struct {
    const void **slots;
    size_t count;
} skipped;

static const void **skip_slot(const void *address)
{
    size_t index = hash_to_bits((uint32_t)((uintptr_t)address / OS_PAGE), SKIP_BITS);
    while (skipped.slots[index] != NULL && skipped.slots[index] != address)
        index = (index + 1) % SKIP_SLOTS;
    return &skipped.slots[index];
}

static void skip(const void *address)
{
    if (address != NULL && skipped.count < SKIP_LIMIT && *skip_slot(address) == NULL) {
        *skip_slot(address) = address;
        skipped.count++;
    }
}

static bool is_skipped(const void *address)
{
    return *skip_slot(address) != NULL;
}

static MEMORY_BASIC_INFORMATION region_at(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) != 0 ? region : (MEMORY_BASIC_INFORMATION){0};
}

static bool is_committed_as(const MEMORY_BASIC_INFORMATION *region, DWORD protections)
{
    return region->State == MEM_COMMIT && (region->Protect & protections) != 0 &&
           (region->Protect & (PAGE_GUARD | PAGE_NOCACHE | PAGE_WRITECOMBINE)) == 0;
}

/* Wine runs its system calls on a second stack right above a thread's own, and leaves their arguments there.
 */
static void skip_system_call_stack(const NT_TIB *tib)
{
    if (running_on_wine() && !tib_runs_fibers(tib) &&
        region_at(tib->StackBase).AllocationBase == tib->StackBase)
        skip(tib->StackBase);
}

static void follow_stack(const NT_TIB *tib, const char *pointer, enum reach reach)
{
    const char *base = tib->StackBase;
    if (pointer < (const char *)tib->StackLimit || pointer > base)
        return; /* on a stack of the program's own making; the sweep reads both whole */
    marks_follow(pointer, (size_t)(base - pointer), reach);
    const void *allocation = region_at(base - 1).AllocationBase;
    if (allocation == tib_stack_allocation(tib)) {
        skip(allocation);
        skip_system_call_stack(tib);
    }
}

static void follow_thread(const struct stopped_thread *thread)
{
    CONTEXT context = {.ContextFlags = CONTEXT_ALL};
    if (!GetThreadContext(thread->handle, &context))
        return;
    marks_follow(&context, sizeof context, REACH_MEMORY);
#ifdef _WIN64
    follow_stack(thread->tib, (const char *)context.Rsp, REACH_MEMORY);
#else
    follow_stack(thread->tib, (const char *)context.Esp, REACH_MEMORY);
#endif
}

/* Static TLS and FLS are among these blocks. Other heaps are swept whole: they may not be safe to lock. */
static void follow_process_heap(void)
{
    PROCESS_HEAP_ENTRY entry = {0};
    while (HeapWalk(GetProcessHeap(), &entry))
        if (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY)
            marks_follow(entry.lpData, entry.cbData, REACH_DATA);
    if (GetLastError() != ERROR_NO_MORE_ITEMS)
        return;
    for (entry.lpData = NULL; HeapWalk(GetProcessHeap(), &entry);)
        if (entry.wFlags & PROCESS_HEAP_REGION)
            skip(region_at(entry.lpData).AllocationBase);
}

static bool may_hold_pointers(const MEMORY_BASIC_INFORMATION *region)
{
    const DWORD writable = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    DWORD protections = region->Type == MEM_PRIVATE ? writable | PAGE_READONLY | PAGE_EXECUTE_READ : writable;
    if (!is_committed_as(region, protections) || is_skipped(region->AllocationBase) ||
        heap_owns(region->BaseAddress))
        return false;
    wchar_t name[MAX_PATH];
    bool is_file = region->Type == MEM_MAPPED &&
                   K32GetMappedFileNameW(GetCurrentProcess(), region->BaseAddress, name, MAX_PATH) != 0;
    return !is_file;
}

static void each_region(void (*visit)(const MEMORY_BASIC_INFORMATION *region))
{
    const char *address = NULL;
    for (MEMORY_BASIC_INFORMATION region; (region = region_at(address)).RegionSize != 0;
         address += region.RegionSize)
        if (may_hold_pointers(&region))
            visit(&region);
}

static const struct pages_sign *sign_of(const MEMORY_BASIC_INFORMATION *region)
{
    return region->Type == MEM_PRIVATE ? pages_sign_at(region->BaseAddress) : NULL;
}

static void skip_if_signed(const MEMORY_BASIC_INFORMATION *region)
{
    const struct pages_sign *sign = sign_of(region);
    if (sign == NULL)
        return;
    skip(region->AllocationBase);
    const NT_TIB *tib = sign->companion;
    MEMORY_BASIC_INFORMATION home = region_at(tib);
    /* Unless a new thread has taken it over. */
    if (tib != NULL && is_committed_as(&home, PAGE_READWRITE) &&
        tib_stack_allocation(tib) == region->AllocationBase) {
        skip(tib);
        skip_system_call_stack(tib);
    }
}

static void follow_region(const MEMORY_BASIC_INFORMATION *region)
{
    if (sign_of(region) != NULL)
        return; /* the marker has made it since the sweep began */
    const char *end = (const char *)region->BaseAddress + region->RegionSize;
    for (const char *page = region->BaseAddress; page < end; page += OS_PAGE) {
        if (is_skipped(page))
            page += TEB_SIZE - OS_PAGE;
        else
            marks_follow(page, OS_PAGE, REACH_DATA);
    }
}

struct scan {
    const struct exit_entry *entry;
    struct scan_result result;
};

static void follow_all(struct scan *scan)
{
    struct stopped_threads others;
    if (threads_stop(&others)) {
        skip(host_module_at(&skipped));
        marks_follow(scan->entry->registers, sizeof scan->entry->registers, REACH_DATA);
        follow_stack(current_tib(), exit_entry_live_stack(scan->entry), REACH_DATA);
        for (size_t i = 0; i < others.count; i++)
            follow_thread(&others.threads[i]);
        follow_process_heap();
        each_region(skip_if_signed);
        each_region(follow_region);
        scan->result = (struct scan_result){.complete = marks_finish(), .alone = others.count == 0};
    }
    threads_resume(&others);
}

/* Takes the two locks that ExitProcess takes, in its order, so that no thread is stopped holding one. */
static void scan_with_loader_held(void *scan)
{
    HeapLock(GetProcessHeap());
    follow_all(scan);
    HeapUnlock(GetProcessHeap());
}

struct scan_result roots_scan(const struct exit_entry *entry)
{
    struct scan scan = {.entry = entry};
    skipped.count = 0;
    skipped.slots = pages_alloc(SKIP_SLOTS * sizeof(void *));
    if (skipped.slots != NULL)
        with_loader_held(scan_with_loader_held, &scan);
    pages_free((void *)skipped.slots, SKIP_SLOTS * sizeof(void *));
    return scan.result;
}

void roots_thread_exit(void)
{
    const NT_TIB *tib = current_tib();
    const char *here = __builtin_frame_address(0);
    if (here > (const char *)tib->StackLimit + sizeof(struct pages_sign) &&
        here < (const char *)tib->StackBase)
        pages_sign(tib->StackLimit, tib);
}
