#include "redirect/census.h"

#include "support/test.h"

struct census {
    ptrdiff_t ours, systems;
};

static struct census last;

static struct census take_census(void)
{
    struct crtheap_stats stats;
    crtheap_get_stats(&stats);
    struct census census = {.ours = (ptrdiff_t)stats.live_blocks};

    HANDLE heaps[64];
    DWORD count = GetProcessHeaps(ARRAYSIZE(heaps), heaps);
    assert_in_range(count, 1, ARRAYSIZE(heaps));
    for (DWORD i = 0; i < count; i++) {
        PROCESS_HEAP_ENTRY entry = {0};
        while (HeapWalk(heaps[i], &entry))
            census.systems += (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0;
    }
    return census;
}

void census_start(void)
{
    last = take_census();
}

void check_growth(ptrdiff_t ours, ptrdiff_t systems, const char *file, int line)
{
    struct census before = last;
    census_start();
    if (last.ours - before.ours == ours && last.systems - before.systems == systems)
        return;
    print_error("our heap grew by %d blocks and the system's by %d, not by %d and %d\n",
                (int)(last.ours - before.ours), (int)(last.systems - before.systems), (int)ours,
                (int)systems);
    _fail(file, line);
}

HMODULE load_library(const char *name)
{
    HMODULE module = LoadLibraryA(name);
    if (module == NULL)
        fail_msg("cannot load %s", name);
    return module;
}

void *find_export(HMODULE module, const char *name)
{
    void *address = (void *)GetProcAddress(module, name);
    if (address == NULL)
        fail_msg("%s is not exported", name);
    return address;
}

struct heap_functions imports_of(HMODULE client)
{
    struct heap_functions functions = {0};
    ((void (*)(struct heap_functions *))find_export(client, "client_functions"))(&functions);
    return functions;
}

void *first_block_of(HMODULE client)
{
    return ((void *(*)(void))find_export(client, "client_first_block"))();
}

struct crtheap_module_status status_of(const void *module)
{
    static struct crtheap_module_status modules[128];
    size_t count = crtheap_status(modules, ARRAYSIZE(modules));
    assert_in_range(count, 1, ARRAYSIZE(modules));
    size_t index = 0;
    while (index < count - 1 && modules[index].module != module)
        index++;
    assert_ptr_equal(modules[index].module, module);
    return modules[index];
}
