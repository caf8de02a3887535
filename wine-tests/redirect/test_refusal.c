/* A runtime is redirected wholly or not at all, and the status call claims no more than is so. */
#include <stdlib.h>

#include "pe/imports.h"
#include "redirect/census.h"
#include "redirect/client.h"
#include "support/memory.h"
#include "support/runtime.h"
#include "support/test.h"

static __typeof__(&HeapAlloc) real_alloc;
static __typeof__(&HeapReAlloc) real_realloc;

static void *WINAPI hooked_alloc(HANDLE heap, DWORD flags, SIZE_T size)
{
    return real_alloc(heap, flags, size);
}

static void *WINAPI hooked_realloc(HANDLE heap, DWORD flags, void *block, SIZE_T size)
{
    return real_realloc(heap, flags, block, size);
}

static void write_slot(void **slot, void *value)
{
    DWORD protection;
    assert_true(VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection));
    *slot = value;
}

/* Does what a profiler or a compatibility shim would have done first. */
static void hook(const char *dll, const char *name, void *replacement)
{
    pe_image image;
    pe_import_walk walk;
    assert_int_equal(pe_open_module(&image, load_library(dll)), PE_OK);
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    assert_true(pe_seek_symbol(&walk, name));
    write_slot(pe_slot(&walk), replacement);
}

struct notification {
    ULONG flags;
    const void *path, *name;
    char *base;
};

typedef void CALLBACK notified(ULONG reason, const struct notification *module, void *context);

static void listen_for_loads(notified *callback)
{
    LONG(NTAPI * listen)(ULONG, notified *, void *, void **) =
        find_export(GetModuleHandleA("ntdll.dll"), "LdrRegisterDllNotification");
    void *cookie;
    assert_int_equal(listen(0, callback, NULL, &cookie), 0);
}

static struct {
    bool wanted;
    void **slot, *bound;
} unbinding;

/* These two run on either side of crtheap's callback, which so sees a module whose imports are not yet bound.
 */
static void CALLBACK unbind(ULONG reason, const struct notification *module, void *context)
{
    (void)reason;
    (void)context;
    pe_image image;
    if (!unbinding.wanted || pe_open_module(&image, module->base) != PE_OK)
        return;
    const pe_import_descriptor *first =
        (void *)(module->base + pe_get_directory(&image, PE_DIRECTORY_IMPORT).rva);
    unbinding.slot = (void **)(module->base + first->slots_rva);
    unbinding.bound = *unbinding.slot;
    write_slot(unbinding.slot, *(void **)(module->base + first->names_rva));
}

static void CALLBACK bind_again(ULONG reason, const struct notification *module, void *context)
{
    (void)reason;
    (void)module;
    (void)context;
    if (unbinding.wanted)
        write_slot(unbinding.slot, unbinding.bound);
}

static int hook_then_redirect(void **state)
{
    (void)state;
    real_alloc = HeapAlloc;
    real_realloc = HeapReAlloc;
    hook("msvcr100.dll", "HeapAlloc", hooked_alloc);
    hook("msvcr120.dll", "HeapReAlloc", hooked_realloc);
    hook("static_runtime.dll", "HeapReAlloc", hooked_realloc);
    listen_for_loads(unbind);
    assert_false(crtheap_redirect());
    listen_for_loads(bind_again);
    return 0;
}

static void assert_left_alone(const char *runtime)
{
    HMODULE client = load_library(formatted("importer_of_%s.dll", runtime));
    struct heap_functions functions = imports_of(client);
    census_start();
    void *blocks[] = {functions.realloc(functions.malloc(10), 5000), functions.strdup("text")};
    assert_growth(0, 2);
    functions.free(blocks[0]);
    functions.free(blocks[1]);
    assert_growth(0, -2);
    assert_int_equal(status_of(client).cover, CRTHEAP_RUNTIME_REFUSED);

    /* It can still be handed a block of a runtime that was redirected. */
    void *ours = malloc(10);
    census_start();
    functions.free(ours);
    assert_growth(-1, 0);
}

static void a_runtime_whose_allocation_is_hooked_is_left_alone(void **state)
{
    (void)state;
    assert_left_alone("msvcr100");
}

static void a_runtime_that_cannot_be_guarded_is_left_alone(void **state)
{
    (void)state;
    assert_left_alone("msvcr120");
}

static void modules_announced_before_they_are_bound_are_covered_later(void **state)
{
    (void)state;
    unbinding.wanted = true;
    HMODULE client = load_library("importer_of_msvcr110.dll");
    unbinding.wanted = false;
    assert_false(crtheap_owns(first_block_of(client)));

    struct heap_functions functions = imports_of(client);
    census_start();
    void *blocks[] = {functions.malloc(10), functions.strdup("text")};
    assert_growth(2, 0);
    functions.free(blocks[0]);
    functions.free(blocks[1]);
    assert_true(FreeLibrary(client));
}

static void the_status_names_every_gap(void **state)
{
    (void)state;
    assert_int_equal(status_of(GetModuleHandleW(NULL)).cover, CRTHEAP_COVERED);
    assert_false(status_of(GetModuleHandleA("static_runtime.dll")).guarded);
    if (has_runtime("msvcrtd.dll"))
        assert_int_equal(status_of(load_library("msvcrtd.dll")).cover, CRTHEAP_DEBUG_RUNTIME);

    HMODULE unbound = LoadLibraryExA("importer_of_msvcr90.dll", NULL, DONT_RESOLVE_DLL_REFERENCES);
    assert_int_not_equal(status_of(unbound).cover, CRTHEAP_COVERED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_runtime_whose_allocation_is_hooked_is_left_alone),
        cmocka_unit_test(a_runtime_that_cannot_be_guarded_is_left_alone),
        cmocka_unit_test(modules_announced_before_they_are_bound_are_covered_later),
        cmocka_unit_test(the_status_names_every_gap),
    };
    return cmocka_run_group_tests(tests, hook_then_redirect, NULL);
}
