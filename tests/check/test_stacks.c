#include <windows.h>

#include "base/attributes.h"
#include "check/images.h"
#include "check/stacks.h"
#include "support/test.h"

enum { THREADS = 4, STACKS = 50000 };

static void keeps_equal_stacks_once_and_others_apart(void **state)
{
    (void)state;
    const uintptr_t addresses[] = {1, 2, 3}, swapped[] = {2, 1, 3};
    uint32_t id = stacks_intern(addresses, 3, false);
    assert_int_equal(stacks_intern(addresses, 3, false), id);
    assert_memory_equal(stacks_at(id)->addresses, addresses, sizeof addresses);
    assert_int_not_equal(stacks_intern(addresses, 2, false), id);
    assert_int_not_equal(stacks_intern(addresses, 3, true), id);
    assert_int_not_equal(stacks_intern(swapped, 3, false), id);
}

static void tells_an_id_from_any_other_value(void **state)
{
    (void)state;
    uint32_t id = stacks_intern((const uintptr_t[]){7, 8}, 2, false);
    assert_true(stacks_contain(id));
    const uint32_t others[] = {0, id + 1, ARENA_CHUNK_UNITS - 1, 0xDDDDDDDD, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(stacks_contain(others[i]));
}

static uint32_t intern_inside(HMODULE module, const wchar_t *path)
{
    images_add(module, path);
    uint32_t id = stacks_intern(&(uintptr_t){(uintptr_t)module + 0x1000}, 1, false);
    images_remove(module);
    return id;
}

static void an_address_in_another_dll_is_another_stack(void **state)
{
    (void)state;
    HMODULE module = GetModuleHandleW(NULL);
    uint32_t first = intern_inside(module, L"first.dll");
    uint32_t second = intern_inside(module, L"other.dll");
    assert_int_not_equal(first, second);
    assert_int_equal(intern_inside(module, L"first.dll"), first);

    size_t length;
    const char *path = image_path(images_at(stack_image_ids(stacks_at(second))[0]), &length);
    assert_int_equal(length, sizeof "other.dll" - 1);
    assert_memory_equal(path, "other.dll", length);
    assert_null(images_find((uintptr_t)module));
}

static DWORD WINAPI intern_many(void *ids)
{
    for (uintptr_t i = 0; i < STACKS; i++)
        ((uint32_t *)ids)[i] = stacks_intern((const uintptr_t[]){i, i / 7, 99, 100}, 4, false);
    return 0;
}

static void racing_threads_get_the_same_ids(void **state)
{
    (void)state;
    static uint32_t ids[THREADS][STACKS];
    HANDLE threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        threads[i] = CreateThread(NULL, 0, intern_many, ids[i], 0, NULL);
    assert_int_equal(WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE), WAIT_OBJECT_0);
    for (size_t i = 1; i < THREADS; i++)
        assert_memory_equal(ids[i], ids[0], sizeof ids[0]);
    for (size_t i = 0; i < STACKS; i++)
        assert_int_equal(stacks_at(ids[0][i])->addresses[0], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_equal_stacks_once_and_others_apart),
        cmocka_unit_test(tells_an_id_from_any_other_value),
        cmocka_unit_test(an_address_in_another_dll_is_another_stack),
        cmocka_unit_test(racing_threads_get_the_same_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
