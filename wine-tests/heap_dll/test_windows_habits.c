/* What Windows does and Wine does not, staged by hand. The argument names the heap DLL. */
#include "heap_dll/functions.h"
#include "pe/imports.h"
#include "support/test.h"

#include <winternl.h>

enum { SMALL = 100, LARGE = 3000000, ROUNDS = 200, TLS_ARRAY_WORD = 11 };

static struct functions ours;
static size_t refusals;

static BOOL WINAPI counting_validate(HANDLE heap, DWORD flags, const void *block)
{
    BOOL valid = HeapValidate(heap, flags, block);
    refusals += !valid;
    return valid;
}

static void count_refusals(void)
{
    pe_image image;
    pe_import_walk walk;
    assert_int_equal(pe_open_module(&image, ours.module), PE_OK);
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    assert_true(pe_seek_symbol(&walk, "HeapValidate"));
    assert_true(VirtualProtect((void *)pe_slot(&walk), sizeof(void *), PAGE_READWRITE, &(DWORD){0}));
    *pe_slot(&walk) = (void *)counting_validate;
}

static TEB *this_teb(void)
{
    struct {
        NTSTATUS exit_status;
        TEB *teb;
        ULONG_PTR rest[sizeof(void *) == 8 ? 4 : 5];
    } basics;
    NtQueryInformationThread(GetCurrentThread(), ThreadBasicInformation, &basics, sizeof basics, NULL);
    return basics.teb;
}

/* Each refusal would be a breakpoint. */
static void under_a_debugger_no_heap_is_asked_about_anothers_block(void **state)
{
    (void)state;
    const struct functions runtimes[] = {functions_of("msvcrt.dll"), functions_of("ucrtbase.dll")};
    count_refusals();
    size_t wrong_sizes = 0;
    this_teb()->ProcessEnvironmentBlock->BeingDebugged = TRUE;
    for (size_t i = 0; i < ROUNDS; i++) {
        size_t size = i % 25 == 0 ? LARGE : SMALL;
        void *block = runtimes[i % 2].malloc(size);
        wrong_sizes += ours.msize(block) != size;
        /* A large block's reservation would pass to the other heap. */
        if (size == SMALL)
            ours.free(block);
    }
    this_teb()->ProcessEnvironmentBlock->BeingDebugged = FALSE;
    assert_int_equal(wrong_sizes, 0);
    assert_int_equal(refusals, 0);
}

/* The loader's worker threads have no static TLS, and DLLs are not told when they end. */
static DWORD WINAPI allocate_as_a_loader_worker(void *done)
{
    void *volatile *tls_array = (void **)this_teb() + TLS_ARRAY_WORD;
    void *saved = *tls_array;
    *tls_array = NULL;
    for (size_t i = 0; i < ROUNDS; i++) {
        void *block = ours.realloc(ours.malloc(1), SMALL);
        *(size_t *)done += block != NULL && ours.msize(block) == SMALL;
        ours.free(block);
    }
    *tls_array = saved;
    TerminateThread(GetCurrentThread(), 0);
    return 0;
}

static size_t commit_after_workers(size_t count)
{
    size_t done = 0;
    for (size_t i = 0; i < count; i++)
        run_on_a_new_thread(allocate_as_a_loader_worker, &done);
    assert_int_equal(done, count * ROUNDS);
    struct crtheap_stats stats;
    ours.get_stats(&stats);
    assert_int_equal(stats.live_blocks, 0);
    return stats.committed_bytes;
}

static void threads_without_static_tls_allocate_and_leave_nothing(void **state)
{
    (void)state;
    size_t first = commit_after_workers(2);
    assert_in_range(commit_after_workers(20), 0, first);
    assert_int_equal(ours.heapchk(), _HEAPOK);
}

int main(int count, char **arguments)
{
    ours = functions_of(arguments[count - 1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_a_debugger_no_heap_is_asked_about_anothers_block),
        cmocka_unit_test(threads_without_static_tls_allocate_and_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
