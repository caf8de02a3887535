#include "os/os.h"

#include <stdatomic.h>
#include <windows.h>
#include <winternl.h>

#include "os/thread_slot.h"

static void *virtual_alloc(void *start, size_t size, DWORD type)
{
    DWORD last_error = GetLastError();
    void *result = VirtualAlloc(start, size, type, PAGE_READWRITE);
    SetLastError(last_error);
    return result;
}

static bool virtual_free(void *start, size_t size, DWORD type)
{
    DWORD last_error = GetLastError();
    bool done = VirtualFree(start, size, type);
    SetLastError(last_error);
    return done;
}

static bool from_the_top;

/* Wine's idea of the top lies below 2 GiB. The addresses wrap, which keeps the engine's map of them small. */
static void *reserve_far_up(size_t size)
{
#ifdef _WIN64
    const uintptr_t window_start = 0x5A5A00000000;
    const size_t window_size = (size_t)1 << 38;
    static atomic_size_t used;
    void *start = (void *)(window_start + atomic_fetch_add(&used, size) % window_size);
    if (virtual_alloc(start, size, MEM_RESERVE) != NULL)
        return start;
#endif
    return virtual_alloc(NULL, size, MEM_RESERVE | MEM_TOP_DOWN);
}

static void *reserve(size_t size)
{
    return from_the_top ? reserve_far_up(size) : virtual_alloc(NULL, size, MEM_RESERVE);
}

void *os_reserve(size_t size)
{
    return reserve(size);
}

void os_reserve_from_the_top(void)
{
    from_the_top = true;
}

void *os_reserve_lasting(size_t size)
{
#ifdef _WIN64
    return reserve(size); /* near the rest, so that it shares their part of the engine's map */
#else
    return virtual_alloc(NULL, size, MEM_RESERVE | MEM_TOP_DOWN);
#endif
}

void os_release(void *reservation, size_t size)
{
    (void)size;
    virtual_free(reservation, 0, MEM_RELEASE);
}

bool os_commit(void *start, size_t size)
{
    return virtual_alloc(start, size, MEM_COMMIT) != NULL;
}

bool os_decommit(void *start, size_t size)
{
    return virtual_free(start, size, MEM_DECOMMIT);
}

uint32_t os_milliseconds(void)
{
    return GetTickCount();
}

void os_write_error(const char *bytes, size_t length)
{
    DWORD last_error = GetLastError();
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), bytes, (DWORD)length, &written, NULL);
    SetLastError(last_error);
}

_Noreturn void os_stop_on_corruption(void)
{
    const UINT heap_corruption = 0xC0000374;
    if (IsDebuggerPresent())
        DebugBreak();
    for (;;)
        TerminateProcess(GetCurrentProcess(), heap_corruption);
}

struct quick_slot quick_slot;

void quick_slot_reserve(void)
{
    DWORD index = TlsAlloc();
    if (index < TLS_MINIMUM_AVAILABLE)
        store_relaxed(&quick_slot.offset, offsetof(TEB, TlsSlots) + index * sizeof(void *));
    else if (index != TLS_OUT_OF_INDEXES)
        TlsFree(index);
}

void quick_slot_set(void *value)
{
    size_t offset = load_relaxed(&quick_slot.offset);
    if (offset && thread_has_slots())
        TlsSetValue((DWORD)((offset - offsetof(TEB, TlsSlots)) / sizeof(void *)), value);
}
