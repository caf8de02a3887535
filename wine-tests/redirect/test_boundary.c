/* The ways in which a block can leave the UCRT's malloc and free, or arrive from elsewhere. */
#include <direct.h>
#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <stdlib.h>

#include "redirect/census.h"
#include "redirect/client.h"
#include "support/memory.h"
#include "support/runtime.h"
#include "support/test.h"

/* The layout of _onexit_table_t, which not every MinGW declares. */
struct exit_table {
    void *first, *last, *end;
};

static struct {
    char *aligned[2];
    _locale_t locale;
    struct exit_table exit_table;
    HMODULE resolved_early;
    char *split_slot;
} old;

static unsigned exit_calls;

static int count_exit(void)
{
    return (int)++exit_calls;
}

static int on_exit_table(const char *function, void *argument)
{
    int (*call)(struct exit_table *, void *) = find_export(GetModuleHandleA("ucrtbase.dll"), function);
    return call(&old.exit_table, argument);
}

static int delayed_free(HMODULE module, void *block)
{
    return ((int (*)(void *))find_export(module, "delayed_free"))(block);
}

static int redirect(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    for (size_t i = 0; i < ARRAYSIZE(old.aligned); i++)
        old.aligned[i] = memcpy(_aligned_malloc(100, 256), "from before", sizeof "from before");
    old.locale = _create_locale(LC_ALL, "English");
    assert_non_null(setlocale(LC_ALL, "English"));
    assert_int_equal(_putenv("REDIRECT_TEST=from before"), 0);
    assert_int_equal(on_exit_table("_initialize_onexit_table", NULL), 0);
    assert_int_equal(on_exit_table("_register_onexit_function", count_exit), 0);
    old.resolved_early = load_library("delayed_by_helper.dll");
    assert_true(delayed_free(old.resolved_early, HeapAlloc(GetProcessHeap(), 0, 1)));
    old.split_slot = ((char *(*)(void))find_export(load_library("split_slots.dll"), "slot_across_pages"))();
    DWORD protection;
    assert_true(VirtualProtect(old.split_slot, sizeof(void *), PAGE_READONLY, &protection));

    assert_int_equal(status_of(GetModuleHandleW(NULL)).cover, CRTHEAP_NOT_REDIRECTED);
    assert_false(crtheap_owns(old.aligned[0]));
    assert_true(crtheap_redirect());
    return 0;
}

static void aligned_blocks(void **state)
{
    (void)state;
    census_start();
    _aligned_free(old.aligned[0]);
    assert_growth(0, -1);
    char *moved = _aligned_realloc(old.aligned[1], 50000, 256);
    assert_string_equal(moved, "from before");
    _aligned_free(moved);
    assert_growth(0, -1);

    char *block = memcpy(_aligned_offset_malloc(100, 4096, 8), "ours", sizeof "ours");
    assert_growth(1, 0);
    block = _aligned_offset_realloc(block, 70000, 4096, 8);
    assert_int_equal((uintptr_t)(block + 8) % 4096, 0);
    assert_string_equal(block, "ours");
    _aligned_free(block);
    assert_growth(-1, 0);
}

static void blocks_cross_to_and_from_the_dlls_own_exports(void **state)
{
    (void)state;
    HMODULE dll = GetModuleHandleA("crtheap.dll");
    void *(*allocate)(size_t, size_t) = find_export(dll, "_aligned_malloc");
    void (*release)(void *) = find_export(dll, "_aligned_free");
    census_start();
    void *blocks[] = {allocate(100, 64), _aligned_malloc(100, 64)};
    assert_growth(2, 0);
    _aligned_free(blocks[0]);
    release(blocks[1]);
    assert_growth(-2, 0);
}

static void blocks_that_the_runtime_hands_over(void **state)
{
    (void)state;
    free(_getcwd(NULL, 0));
    census_start();
    void *blocks[] = {_strdup("text"), _wcsdup(L"text"), _getcwd(NULL, 0), _fullpath(NULL, "file", 0)};
    assert_growth(ARRAYSIZE(blocks), 0);
    for (size_t i = 0; i < ARRAYSIZE(blocks); i++)
        free(blocks[i]);
    assert_growth(-(ptrdiff_t)ARRAYSIZE(blocks), 0);
}

static void sizes_are_exact_inside_the_runtime(void **state)
{
    (void)state;
    static const char zeros[12];
    char *block = memset(malloc(32), 'x', 32);
    assert_ptr_equal(_expand(block, 20), block);
    assert_null(_expand(block, 1000000));
    assert_int_equal(errno, ENOMEM);
    block = _recalloc(block, 1, 32);
    assert_int_equal(block[19], 'x');
    assert_memory_equal(block + 20, zeros, sizeof zeros);
    census_start();
    free(block);
    assert_growth(-1, 0);
}

static void the_environment(void **state)
{
    (void)state;
    char *before = getenv("REDIRECT_TEST");
    assert_false(crtheap_owns(before));
    assert_int_equal(_putenv("REDIRECT_TEST=ours"), 0);
    assert_string_equal(getenv("REDIRECT_TEST"), "ours");
    /* Wine keeps the environment outside the runtime's heap. */
    assert_int_equal(crtheap_owns(getenv("REDIRECT_TEST")) != 0, on_microsoft_runtime());

    assert_int_equal(_putenv("REDIRECT_ADDED=ours"), 0);
    assert_int_equal(_putenv("REDIRECT_ADDED="), 0);
    census_start();
    assert_int_equal(_putenv("REDIRECT_ADDED=ours"), 0);
    assert_int_equal(_putenv("REDIRECT_ADDED="), 0);
    assert_growth(0, 0);
    assert_int_equal(_heapchk(), _HEAPOK);
}

static void locales(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_ALL, "German"));
    assert_true(crtheap_owns(localeconv()));
    assert_non_null(setlocale(LC_ALL, "C"));

    assert_true(HeapValidate((HANDLE)_get_heap_handle(), 0, old.locale));
    _free_locale(old.locale);
    assert_false(HeapValidate((HANDLE)_get_heap_handle(), 0, old.locale));

    census_start();
    _locale_t locale = _create_locale(LC_ALL, "German");
    assert_true(crtheap_owns(locale));
    _free_locale(locale);
    assert_growth(0, 0);
}

static void exit_tables(void **state)
{
    (void)state;
    census_start();
    for (int i = 0; i < 1000; i++)
        on_exit_table("_register_onexit_function", count_exit);
    on_exit_table("_execute_onexit_table", NULL);
    assert_int_equal(exit_calls, 1001);
    assert_growth(0, -1);

    on_exit_table("_initialize_onexit_table", NULL);
    on_exit_table("_register_onexit_function", count_exit);
    assert_growth(1, 0);
    on_exit_table("_execute_onexit_table", NULL);
    assert_growth(-1, 0);
}

static void system_heap_functions_take_our_blocks(void **state)
{
    (void)state;
    HANDLE heap = (HANDLE)_get_heap_handle();
    census_start();
    char *block = memset(malloc(40), 'x', 40);
    assert_int_equal(HeapSize(heap, 0, block), 40);
    assert_true(HeapValidate(heap, 0, block));
    assert_false(HeapValidate(heap, 0, block + 16));
    assert_ptr_equal(HeapReAlloc(heap, HEAP_REALLOC_IN_PLACE_ONLY, block, 34), block);
    assert_ptr_equal(HeapReAlloc(heap, HEAP_REALLOC_IN_PLACE_ONLY | HEAP_ZERO_MEMORY, block, 40), block);
    assert_int_equal(block[39], 0);
    assert_null(HeapReAlloc(heap, HEAP_REALLOC_IN_PLACE_ONLY, block, 1000000));
    block = HeapReAlloc(heap, HEAP_ZERO_MEMORY, block, 9000);
    assert_true(block[33] == 'x' && block[8999] == 0);
    assert_growth(1, 0);
    assert_true(HeapFree(heap, 0, block));
    assert_growth(-1, 0);
    assert_false(HeapValidate(heap, 0, block));

    assert_null(LocalFree(malloc(10)));
    assert_null(GlobalFree(malloc(10)));
    assert_growth(0, 0);
}

static void the_systems_own_blocks_stay_its_own(void **state)
{
    (void)state;
    census_start();
    void *block = HeapReAlloc(GetProcessHeap(), 0, HeapAlloc(GetProcessHeap(), 0, 10), 5000);
    HLOCAL local = LocalAlloc(LMEM_FIXED, 10);
    assert_int_equal(HeapSize(GetProcessHeap(), 0, block), 5000);
    assert_growth(0, 2);
    assert_true(HeapFree(GetProcessHeap(), 0, block));
    assert_null(LocalFree(local));
    assert_growth(0, -2);
}

/* LocalSize is not replaced, so this passes only through the system's own import tables. */
static void system_dlls_are_guarded(void **state)
{
    (void)state;
    void *block = malloc(123);
    assert_int_equal(LocalSize(block), 123);
    free(block);
}

static void functions_found_at_run_time(void **state)
{
    (void)state;
    static const char *const sources[][3] = {
        {"kernel32.dll", "HeapSize", "HeapFree"},
        {"kernelbase.dll", "HeapSize", "HeapFree"},
        {"api-ms-win-core-heap-l1-1-0.dll", "HeapSize", "HeapFree"},
        {"ntdll.dll", "RtlSizeHeap", "RtlFreeHeap"},
    };
    for (size_t i = 0; i < ARRAYSIZE(sources); i++) {
        HMODULE module = load_library(sources[i][0]);
        __typeof__(&HeapSize) measure = find_export(module, sources[i][1]);
        __typeof__(&HeapFree) release = find_export(module, sources[i][2]);
        void *block = malloc(55);
        census_start();
        assert_int_equal(measure(GetProcessHeap(), 0, block), 55);
        assert_true(release(GetProcessHeap(), 0, block));
        assert_growth(-1, 0);
    }
    assert_null(GetProcAddress(GetModuleHandleA("kernel32.dll"), "NoSuchFunction"));
    assert_int_equal(GetLastError(), ERROR_PROC_NOT_FOUND);
}

static void delay_loaded_functions(void **state)
{
    (void)state;
    HMODULE modules[] = {old.resolved_early, load_library("delayed_by_loader.dll")};
    for (size_t call = 0; call < 2 * ARRAYSIZE(modules); call++) {
        HMODULE module = modules[call / 2];
        void *block = malloc(66);
        assert_int_equal(((size_t (*)(void *))find_export(module, "delayed_size"))(block), 66);
        census_start();
        assert_true(delayed_free(module, block));
        assert_growth(-1, 0);
        assert_true(status_of(module).guarded);
    }
}

static void a_static_runtime_frees_our_block(void **state)
{
    (void)state;
    HMODULE module = load_library("static_runtime.dll");
    void *block = malloc(10);
    census_start();
    ((void (*)(void *))find_export(module, "static_free"))(block);
    assert_growth(-1, 0);
    assert_int_equal(status_of(module).cover, CRTHEAP_STATIC_RUNTIME);
}

/* More rounds than there are places for runtimes. */
static void dlls_and_their_runtimes_come_and_go(void **state)
{
    (void)state;
    const char *other = has_runtime("msvcr70.dll") ? "importer_of_msvcr70.dll" : "importer_of_msvcr110.dll";
    for (int round = 0; round < 20; round++) {
        HMODULE client = load_library(round % 2 == 0 ? "importer_of_msvcr100.dll" : other);
        void *first = first_block_of(client);
        assert_true(crtheap_owns(first));
        struct heap_functions functions = imports_of(client);
        void *outliving = functions.strdup("text");
        assert_true(crtheap_owns(outliving));

        assert_true(FreeLibrary(client));
        assert_null(GetModuleHandleA("msvcr100.dll"));
        assert_false(HeapValidate(GetProcessHeap(), 0, first));
        census_start();
        free(outliving);
        assert_growth(-1, 0);
    }
}

typedef void standard_handler(void);
static standard_handler *(*set_standard_handler)(standard_handler *handler);
static unsigned standard_calls;

static void give_up_the_second_time(void)
{
    if (++standard_calls % 2 == 0)
        set_standard_handler(NULL);
}

static void the_standard_new_handler_reaches_the_runtime(void **state)
{
    (void)state;
    assert_expected_runtime("msvcp140.dll");
    set_standard_handler =
        find_export(load_library("msvcp140.dll"), "?set_new_handler@std@@YAP6AXXZP6AXXZ@Z");
    HMODULE runtime = GetModuleHandleA("ucrtbase.dll");
    int (*call_handler)(size_t) = find_export(runtime, "_callnewh");
    int (*set_mode)(int) = find_export(runtime, "_set_new_mode");

    /* This is how the operator new that is linked into every UCRT program asks. */
    set_standard_handler(give_up_the_second_time);
    assert_int_equal(call_handler(1) + call_handler(1) + call_handler(1), 2);

    set_standard_handler(give_up_the_second_time);
    set_mode(1);
    assert_null(_aligned_malloc(SIZE_MAX - 0x100000, 64));
    set_mode(0);
    assert_int_equal(standard_calls, 4);
}

static void import_tables_keep_their_protection(void **state)
{
    (void)state;
    const char *client = (const char *)load_library("importer_of_ucrtbase.dll");
    const IMAGE_NT_HEADERS *headers = (const void *)(client + ((const IMAGE_DOS_HEADER *)client)->e_lfanew);
    MEMORY_BASIC_INFORMATION region;
    VirtualQuery(client + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT].VirtualAddress,
                 &region, sizeof region);
    assert_int_equal(region.Protect, PAGE_READONLY);
}

static void a_slot_across_two_read_only_pages_is_guarded(void **state)
{
    (void)state;
    HMODULE module = GetModuleHandleA("split_slots.dll");
    assert_true(status_of(module).guarded);
    void *block = malloc(10);
    census_start();
    assert_int_equal(((size_t (*)(void *))find_export(module, "measure_and_free"))(block), 10);
    assert_growth(-1, 0);

    MEMORY_BASIC_INFORMATION region;
    VirtualQuery(old.split_slot, &region, sizeof region);
    assert_int_equal(region.Protect, PAGE_READONLY);
    assert_true((char *)region.BaseAddress + region.RegionSize >= old.split_slot + sizeof(void *));
}

static void the_status_call_respects_its_capacity(void **state)
{
    (void)state;
    struct crtheap_module_status modules[2] = {0};
    assert_int_equal(crtheap_status(modules, 1), crtheap_status(NULL, 0));
    assert_ptr_equal(modules[0].module, GetModuleHandleW(NULL));
    assert_string_equal(modules[0].reason, "covered");
    assert_null(modules[1].module);
    assert_int_equal(status_of(GetModuleHandleA("kernel32.dll")).cover, CRTHEAP_NO_RUNTIME);
    assert_int_equal(status_of(GetModuleHandleA("crtheap.dll")).cover, CRTHEAP_NO_RUNTIME);
    assert_true(crtheap_redirect());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aligned_blocks),
        cmocka_unit_test(blocks_cross_to_and_from_the_dlls_own_exports),
        cmocka_unit_test(blocks_that_the_runtime_hands_over),
        cmocka_unit_test(sizes_are_exact_inside_the_runtime),
        cmocka_unit_test(the_environment),
        cmocka_unit_test(locales),
        cmocka_unit_test(exit_tables),
        cmocka_unit_test(system_heap_functions_take_our_blocks),
        cmocka_unit_test(the_systems_own_blocks_stay_its_own),
        cmocka_unit_test(system_dlls_are_guarded),
        cmocka_unit_test(functions_found_at_run_time),
        cmocka_unit_test(delay_loaded_functions),
        cmocka_unit_test(a_static_runtime_frees_our_block),
        cmocka_unit_test(dlls_and_their_runtimes_come_and_go),
        cmocka_unit_test(the_standard_new_handler_reaches_the_runtime),
        cmocka_unit_test(import_tables_keep_their_protection),
        cmocka_unit_test(a_slot_across_two_read_only_pages_is_guarded),
        cmocka_unit_test(the_status_call_respects_its_capacity),
    };
    return cmocka_run_group_tests(tests, redirect, NULL);
}
