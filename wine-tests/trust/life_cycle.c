/* Scenarios about threads, fibers, loading and exit. */
#include "companion.h"
#include "subject.h"

static LONG late_calls;
static DWORD fls_index;

static void allocate_late(void)
{
    churn(1, 8, 2 * KIB);
    InterlockedIncrement(&late_calls);
}

static void WINAPI on_fls_cleanup(void *block)
{
    drop_block(block);
    allocate_late();
}

static void on_companion_reason(unsigned long reason)
{
    if (reason == DLL_THREAD_DETACH)
        allocate_late();
}

/* Both MSVC and MinGW run thread_local destructors from a callback like this. */
static void NTAPI on_tls_reason(void *module, DWORD reason, void *reserved)
{
    (void)module;
    (void)reserved;
    if (fls_index)
        on_companion_reason(reason);
}

__attribute__((section(".CRT$XLY"), used)) static const PIMAGE_TLS_CALLBACK tls_callback = on_tls_reason;

static DWORD WINAPI leave_work_for_cleanup(void *unused)
{
    (void)unused;
    FlsSetValue(fls_index, make_block(200));
    return 0;
}

static void allocating_after_cleanup(void)
{
    enum { THREADS = 2000, SETTLED = 100, CALLBACKS = 3 };
    load_heap();
    fls_index = FlsAlloc(on_fls_cleanup);
    companion_watch(on_companion_reason);
    size_t settled = 0;
    for (int count = 1; count <= THREADS; count++) {
        join_thread(start_thread(leave_work_for_cleanup, NULL));
        if (count == SETTLED)
            settled = private_bytes(MEM_COMMIT);
    }
    EXPECT(late_calls == THREADS * CALLBACKS);
    EXPECT(private_bytes(MEM_COMMIT) <= settled + 2 * MIB);
}

static void *traveller;
static void *host_fiber;

static void WINAPI travel(void *unused)
{
    (void)unused;
    for (;;) {
        void *carried = make_block(300);
        FlsSetValue(fls_index, FlsGetValue(fls_index) ?: make_block(20));
        SwitchToFiber(host_fiber);
        drop_block(carried);
        churn(2, 100, KIB);
    }
}

static DWORD WINAPI host_traveller(void *delete_it)
{
    host_fiber = ConvertThreadToFiber(NULL);
    void *own = make_block(300);
    SwitchToFiber(traveller);
    if (delete_it)
        DeleteFiber(traveller);
    churn(3, 1000, KIB);
    drop_block(own);
    return 0;
}

static void fibers(void)
{
    load_heap();
    fls_index = FlsAlloc(on_fls_cleanup);
    for (int round = 0; round < 20; round++) {
        traveller = CreateFiber(0, travel, NULL);
        for (int hop = 0; hop < 3; hop++)
            join_thread(start_thread(host_traveller, hop == 2 ? traveller : NULL));
    }
    EXPECT(heap.heapchk() == _HEAPOK);
}

static DWORD WINAPI churn_when_told(void *event)
{
    SignalObjectAndWait(((HANDLE *)event)[0], ((HANDLE *)event)[1], INFINITE, FALSE);
    churn(4, 5000, 4 * KIB);
    return 0;
}

/* Runs `meanwhile` while a thread waits, and then has the thread allocate. */
static void with_waiting_thread(void (*meanwhile)(void))
{
    HANDLE events[] = {CreateEventA(NULL, FALSE, FALSE, NULL), CreateEventA(NULL, FALSE, FALSE, NULL)};
    HANDLE thread = start_thread(churn_when_told, events);
    WaitForSingleObject(events[0], INFINITE);
    meanwhile();
    SetEvent(events[1]);
    join_thread(thread);
    churn(5, 5000, 4 * KIB);
    EXPECT(heap.heapchk() == _HEAPOK);
}

static void thread_older_than_the_dll(void)
{
    with_waiting_thread(load_heap);
}

static void inline_slots_taken(void)
{
    while (TlsAlloc() < TLS_MINIMUM_AVAILABLE)
        continue;
    with_waiting_thread(load_heap);
}

static DWORD next_tls_index(void)
{
    DWORD index = TlsAlloc();
    TlsFree(index);
    return index;
}

static void load_and_free_often(void)
{
    load_heap();
    void *kept = make_block(1000);
    FreeLibrary(heap.module);
    DWORD tls_index = next_tls_index();
    size_t address_space = private_bytes(MEM_COMMIT | MEM_RESERVE);
    for (int round = 0; round < 3000; round++) {
        load_heap();
        drop_block(make_block(50));
        EXPECT(FreeLibrary(heap.module));
    }
    drop_block(kept);
    EXPECT(next_tls_index() == tls_index && private_bytes(MEM_COMMIT | MEM_RESERVE) <= address_space);
}

static void reloading(void)
{
    with_waiting_thread(load_and_free_often);
}

static void allocating_in_dll_main(void)
{
    load_heap();
    void *block = companion_first_block();
    EXPECT(block && heap.owns(block) && heap.msize(block) == 100);
    heap.free(block);
    with_waiting_thread(load_heap);
}

static volatile LONG threads_started;
static volatile LONG rounds_done;

static DWORD WINAPI never_rest(void *kind)
{
    InterlockedIncrement(&threads_started);
    for (uint32_t seed = 0;; seed++) {
        churn(seed, 300, (uintptr_t)kind % 2 ? MIB : KIB);
        if ((uintptr_t)kind == 2)
            EXPECT(heap.heapchk() == _HEAPOK && heap.heapmin() == 0);
        InterlockedIncrement(&rounds_done);
    }
    return 0;
}

static void wait_for_rounds(LONG count)
{
    for (LONG start = rounds_done; rounds_done - start < count;)
        SwitchToThread();
}

static void allocate_at_process_detach(unsigned long reason)
{
    if (reason == DLL_PROCESS_DETACH) {
        churn(6, 1000, MIB);
        say("done\n");
    }
}

static void exiting_amid_threads(void)
{
    load_heap();
    companion_watch(allocate_at_process_detach);
    for (uintptr_t kind = 0; kind < 3; kind++) {
        start_thread(never_rest, (void *)kind);
        while (threads_started <= (LONG)kind) /* one that is still starting is not yet in the heap */
            SwitchToThread();
    }
    wait_for_rounds(3);
    ExitProcess(0);
}

static void stopped_threads(void)
{
    load_heap();
    for (uintptr_t round = 0; round < 12; round++) {
        HANDLE victim = start_thread(never_rest, (void *)(round % 2));
        for (uint32_t stop = 0; stop < 10; stop++) {
            wait_for_rounds(1);
            CONTEXT context = {.ContextFlags =
                                   CONTEXT_CONTROL}; /* asking for it waits until the thread stops */
            EXPECT(SuspendThread(victim) == 0 && GetThreadContext(victim, &context));
            churn(stop, 2000, 4 * KIB);
            ResumeThread(victim);
        }
        wait_for_rounds(1);
        TerminateThread(victim, 0);
        join_thread(victim);
        churn(7, 5000, 4 * KIB);
    }
}

enum { EXCHANGE_PLACES = 4096, SWAPPERS = 4 };
static void *volatile exchange[EXCHANGE_PLACES];

static DWORD WINAPI swap_blocks(void *number)
{
    uint32_t seed = (uint32_t)(uintptr_t)number;
    for (int step = 0; step < 30000; step++) {
        void *block = make_block(random_size(&seed, step % 64 ? KIB : 256 * KIB));
        block = InterlockedExchangePointer(&exchange[next_random(&seed) % EXCHANGE_PLACES], block);
        if (block)
            drop_block(block);
    }
    return 0;
}

static void walking_amid_threads(void)
{
    load_heap();
    void *kept = make_block(777);
    HANDLE threads[SWAPPERS];
    for (uintptr_t index = 0; index < SWAPPERS; index++)
        threads[index] = start_thread(swap_blocks, (void *)index);
    do {
        _HEAPINFO entry = {0};
        bool listed = false;
        int status;
        while ((status = heap.heapwalk(&entry)) == _HEAPOK)
            listed |= entry._pentry == kept;
        EXPECT(status == _HEAPEND);
        EXPECT(listed && heap.heapchk() == _HEAPOK);
    } while (WaitForMultipleObjects(SWAPPERS, threads, TRUE, 1) == WAIT_TIMEOUT);
    drop_block(kept);
}

const struct scenario life_cycle_scenarios[] = {
    {"after-cleanup", allocating_after_cleanup},
    {"fibers", fibers},
    {"older-thread", thread_older_than_the_dll},
    {"slots-taken", inline_slots_taken},
    {"reloading", reloading},
    {"dll-main", allocating_in_dll_main},
    {"exit", exiting_amid_threads},
    {"stopped", stopped_threads},
    {"walking", walking_amid_threads},
    {0},
};
