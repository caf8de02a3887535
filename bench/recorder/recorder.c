/* A DLL that records a program's heap calls where they leave its C runtime, which all its modules pass
 * through. */
#include "base/attributes.h"
#include "pe/imports.h"
#include "recorder/trace.h"

#include <windows.h>

/* Open addressing. Entries are never removed, and there are twice as many as there can be addresses. */
enum { TABLE_BITS = 22, TABLE_SIZE = 1 << TABLE_BITS, LONGEST_PATH = 32768 };
_Static_assert(TABLE_SIZE >= 2 * TRACE_MAX_EVENTS, "the table must not fill");

struct entry {
    const void *address;
    uint32_t slot;
    bool is_live;
};

/* Held across the real call too, so that an address is never seen in use twice. It guards all below. */
static SRWLOCK lock = SRWLOCK_INIT;
static struct entry entries[TABLE_SIZE];
static struct trace_event events[TRACE_MAX_EVENTS];
static uint32_t free_slots[TRACE_MAX_EVENTS];
static uint32_t event_count, free_slot_count, slot_count;

static struct entry *entry_for(const void *address)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    size_t i =
        (size_t)((uintptr_t)address * golden_ratio >> (sizeof golden_ratio * __CHAR_BIT__ - TABLE_BITS));
    while (entries[i].address && entries[i].address != address)
        i = (i + 1) % TABLE_SIZE;
    return &entries[i];
}

static void add_event(enum trace_call call, uint32_t slot, size_t size)
{
    events[event_count++] =
        (struct trace_event){call & TRACE_CALL_MASK, slot & TRACE_SLOT_MASK, (uint32_t)size};
}

/* `old` is a block that was resized. One from before recording began counts as new. */
static void note_block(enum trace_call call, const void *old, const void *block, size_t size)
{
    if (!block || size > INT32_MAX || event_count == TRACE_MAX_EVENTS)
        return;
    struct entry *previous = old ? entry_for(old) : NULL;
    uint32_t slot = 0;
    if (previous && previous->is_live) {
        previous->is_live = false;
        slot = previous->slot;
        call = TRACE_REALLOC;
    } else {
        slot = free_slot_count ? free_slots[--free_slot_count] : slot_count++;
    }
    *entry_for(block) = (struct entry){block, slot, true};
    add_event(call, slot, size ? size : 1);
}

static void note_free(const void *block)
{
    struct entry *entry = entry_for(block);
    if (!entry->is_live || event_count == TRACE_MAX_EVENTS)
        return;
    entry->is_live = false;
    free_slots[free_slot_count++] = entry->slot;
    add_event(TRACE_FREE, entry->slot, 0);
}

static void *WINAPI record_alloc(HANDLE heap, DWORD flags, SIZE_T size)
{
    AcquireSRWLockExclusive(&lock);
    void *block = HeapAlloc(heap, flags, size);
    note_block(flags & HEAP_ZERO_MEMORY ? TRACE_CALLOC : TRACE_MALLOC, NULL, block, size);
    ReleaseSRWLockExclusive(&lock);
    return block;
}

static void *WINAPI record_realloc(HANDLE heap, DWORD flags, void *old, SIZE_T size)
{
    AcquireSRWLockExclusive(&lock);
    void *block = HeapReAlloc(heap, flags, old, size);
    note_block(TRACE_MALLOC, old, block, size);
    ReleaseSRWLockExclusive(&lock);
    return block;
}

static BOOL WINAPI record_free(HANDLE heap, DWORD flags, void *block)
{
    AcquireSRWLockExclusive(&lock);
    note_free(block);
    BOOL freed = HeapFree(heap, flags, block);
    ReleaseSRWLockExclusive(&lock);
    return freed;
}

static void replace_import(const pe_image *image, const char *name, void *replacement)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, PE_IMPORTS_STATIC);
    while (pe_seek_symbol(&walk, name)) {
        void **slot = pe_slot(&walk);
        DWORD protection = 0;
        if (VirtualProtect((void *)slot, sizeof *slot, PAGE_READWRITE, &protection)) {
            *slot = replacement;
            VirtualProtect((void *)slot, sizeof *slot, protection, &protection);
        }
    }
}

static void hook_runtime(const wchar_t *name)
{
    HMODULE runtime = GetModuleHandleW(name);
    pe_image image;
    if (!runtime || pe_open_module(&image, runtime) != PE_OK)
        return;
    replace_import(&image, "HeapFree", (void *)record_free);
    replace_import(&image, "HeapReAlloc", (void *)record_realloc);
    replace_import(&image, "HeapAlloc", (void *)record_alloc);
}

/* No other thread is left, and one may have died holding the lock. */
static void write_trace(void)
{
    static wchar_t path[LONGEST_PATH];
    GetEnvironmentVariableW(TRACE_PATH_VARIABLE, path, COUNT_OF(path));
    HANDLE file = CreateFileW(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    DWORD written = 0;
    WriteFile(file, TRACE_MAGIC, TRACE_MAGIC_SIZE, &written, NULL);
    WriteFile(file, events, (DWORD)(event_count * sizeof *events), &written, NULL);
    CloseHandle(file);
}

BOOL WINAPI recorder_entry(HINSTANCE instance, DWORD reason, void *reserved)
{
    (void)instance;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        hook_runtime(L"ucrtbase.dll");
        hook_runtime(L"msvcrt.dll");
    } else if (reason == DLL_PROCESS_DETACH) {
        write_trace();
    }
    return TRUE;
}
