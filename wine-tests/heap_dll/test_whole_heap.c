/* crtheap.dll beside the program's own heap: loading it, crtheap.h, _heapwalk and _heapmin. */
#include "heap_dll/functions.h"
#include "support/memory.h"
#include "support/test.h"

#include <stdlib.h>

enum { BLOCKS = 40, LARGE = 32 << 20 };

static struct functions ours;

static struct crtheap_stats current_stats(void)
{
    struct crtheap_stats stats;
    ours.get_stats(&stats);
    return stats;
}

static void loading_changes_nothing_else(void **state)
{
    (void)state;
    const char *program = (const char *)GetModuleHandleA(NULL);
    const IMAGE_NT_HEADERS *headers = (const void *)(program + ((const IMAGE_DOS_HEADER *)program)->e_lfanew);
    IMAGE_DATA_DIRECTORY imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    assert_int_not_equal(imports.Size, 0);
    void *before = memcpy(lasting_zeroed(imports.Size), program + imports.VirtualAddress, imports.Size);

    ours = functions_of("crtheap.dll");
    assert_memory_equal(before, program + imports.VirtualAddress, imports.Size);
    assert_false(ours.owns(malloc(1)));
    assert_false(ours.owns(_strdup("text")));
    assert_int_equal(current_stats().live_blocks, 0);
}

static void blocks_outlive_free_library(void **state)
{
    (void)state;
    void *block = ours.malloc(1);
    FreeLibrary(ours.module);
    assert_ptr_equal(GetModuleHandleA("crtheap.dll"), ours.module);
    ours.free(block);
}

static void version_is_the_headers(void **state)
{
    (void)state;
    assert_string_equal(ours.version(), formatted("%d.%d.%d", CRTHEAP_VERSION_MAJOR, CRTHEAP_VERSION_MINOR,
                                                  CRTHEAP_VERSION_PATCH));
}

static void owns_takes_any_address(void **state)
{
    char *block = ours.malloc(LARGE);
    assert_true(ours.owns(block) && ours.owns(block + LARGE - 1));
    assert_false(ours.owns(NULL) || ours.owns(&state) || ours.owns(&ours) || ours.owns((void *)SIZE_MAX));
    for (size_t address = 1; address != 0; address <<= 1) {
        MEMORY_BASIC_INFORMATION region;
        if (VirtualQuery((void *)address, &region, sizeof region) == 0 || region.State == MEM_FREE)
            assert_false(ours.owns((void *)address));
    }
    ours.free(block);
}

static size_t size_at(size_t index)
{
    return 1 + index * index * index * index;
}

static DWORD WINAPI allocate_every_other(void *first)
{
    for (size_t i = 0; i < BLOCKS; i += 2)
        ((void **)first)[i] = ours.malloc(size_at(i));
    return 0;
}

static void walk_and_stats_cover_every_thread(void **state)
{
    (void)state;
    void *blocks[BLOCKS];
    allocate_every_other(blocks);
    run_on_a_new_thread(allocate_every_other, blocks + 1);
    struct crtheap_stats stats = current_stats();

    size_t count = 0, bytes = 0;
    _HEAPINFO entry = {0};
    int status;
    while ((status = ours.heapwalk(&entry)) == _HEAPOK) {
        size_t i = 0;
        while (i < BLOCKS - 1 && blocks[i] != entry._pentry)
            i++;
        assert_ptr_equal(entry._pentry, blocks[i]);
        assert_int_equal(entry._size, size_at(i - i % 2));
        assert_int_equal(entry._useflag, _USEDENTRY);
        count++;
        bytes += entry._size;
    }
    assert_int_equal(status, _HEAPEND);
    assert_int_equal(count, BLOCKS);
    assert_int_equal(stats.live_blocks, BLOCKS);
    assert_int_equal(stats.live_bytes, bytes);
    assert_in_range(stats.committed_bytes, bytes, stats.peak_committed_bytes);
    for (size_t i = 0; i < BLOCKS; i++)
        ours.free(blocks[i]);
}

static void a_walk_outlives_the_memory_of_its_entry(void **state)
{
    (void)state;
    void *block = ours.malloc(LARGE);
    _HEAPINFO entry = {0};
    while (entry._pentry != block)
        assert_int_equal(ours.heapwalk(&entry), _HEAPOK);
    ours.free(block);
    ours.heapmin();
    assert_int_equal(ours.heapwalk(&entry), _HEAPEND);
}

static void heapmin_gives_memory_back(void **state)
{
    (void)state;
    enum { SIZE = 1000, COUNT = LARGE / SIZE };
    void **blocks = lasting_zeroed(COUNT * sizeof *blocks);
    for (size_t i = 0; i < COUNT; i++)
        blocks[i] = ours.malloc(SIZE);
    for (size_t i = 0; i < COUNT; i++)
        ours.free(blocks[i]);

    assert_int_equal(ours.heapmin(), 0);
    MEMORY_BASIC_INFORMATION region;
    VirtualQuery(blocks[COUNT / 2], &region, sizeof region);
    assert_int_not_equal(region.State, MEM_COMMIT);
    assert_true(current_stats().committed_bytes < LARGE / 8);
    assert_true(current_stats().peak_committed_bytes >= SIZE * COUNT);
    assert_int_equal(ours.heapchk(), _HEAPOK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_changes_nothing_else),
        cmocka_unit_test(blocks_outlive_free_library),
        cmocka_unit_test(version_is_the_headers),
        cmocka_unit_test(owns_takes_any_address),
        cmocka_unit_test(walk_and_stats_cover_every_thread),
        cmocka_unit_test(a_walk_outlives_the_memory_of_its_entry),
        cmocka_unit_test(heapmin_gives_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
