/* Every runtime, all in one process, reached both through import tables and through pointers that were saved
 * before the process was redirected. With the argument "late", each is loaded only afterwards. */
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>

#include "redirect/census.h"
#include "redirect/client.h"
#include "support/memory.h"
#include "support/runtime.h"
#include "support/test.h"

/* More than any address space holds, yet not so large that a runtime refuses it unasked. */
#define UNMEETABLE (SIZE_MAX - 0x100000)

typedef int new_handler(size_t size);

static struct runtime {
    const char *name;
    HMODULE module, client;
    struct heap_functions exported, imported;
    void *old_blocks[4];
} runtimes[] = {{.name = "ucrtbase"}, {.name = "msvcrt"},   {.name = "msvcr70"},
                {.name = "msvcr71"},  {.name = "msvcr80"},  {.name = "msvcr90"},
                {.name = "msvcr100"}, {.name = "msvcr110"}, {.name = "msvcr120"}};

static size_t runtime_count;
static bool loaded_late;

/* Saved before redirection, so it goes on giving the runtimes' own addresses. */
static FARPROC(WINAPI *volatile real_get_proc_address)(HMODULE module, const char *name);

static void *real(const struct runtime *runtime, const char *name)
{
    return (void *)real_get_proc_address(runtime->module, name);
}

static void load(struct runtime *runtime)
{
    runtime->client = load_library(formatted("importer_of_%s.dll", runtime->name));
    runtime->module = GetModuleHandleA(formatted("%s.dll", runtime->name));
    runtime->exported = (struct heap_functions){real(runtime, "malloc"),      real(runtime, "calloc"),
                                                real(runtime, "realloc"),     real(runtime, "free"),
                                                real(runtime, "_msize"),      real(runtime, "_strdup"),
                                                real(runtime, NEW_SCALAR),    real(runtime, NEW_ARRAY),
                                                real(runtime, DELETE_SCALAR), real(runtime, DELETE_ARRAY)};
    for (size_t i = 0; i < ARRAYSIZE(runtime->old_blocks) && !loaded_late; i++)
        runtime->old_blocks[i] = runtime->exported.strdup("from before");
}

static int redirect(void **state)
{
    (void)state;
    real_get_proc_address = GetProcAddress;
    assert_expected_runtime("ucrtbase.dll");
    if (loaded_late)
        assert_true(crtheap_redirect());
    for (size_t i = 0; i < runtime_count; i++)
        load(&runtimes[i]);
    if (!loaded_late)
        assert_true(crtheap_redirect());
    for (size_t i = 0; i < runtime_count; i++) {
        runtimes[i].imported = imports_of(runtimes[i].client);
        /* Makes the runtime's record of this thread, which would upset a count. */
        ((int *(*)(void))real(&runtimes[i], "_errno"))();
    }
    return 0;
}

static int *errno_of(const struct runtime *runtime)
{
    return ((int *(*)(void))real(runtime, "_errno"))();
}

static void is_covered(void **state)
{
    const struct runtime *runtime = *state;
    struct crtheap_module_status status = status_of(runtime->client);
    assert_int_equal(status.cover, CRTHEAP_COVERED);
    assert_string_equal(status.runtime, formatted("%s.dll", runtime->name));
    assert_string_equal(to_utf8(status.name), formatted("importer_of_%s.dll", runtime->name));
    assert_true(status_of(runtime->module).guarded);

    assert_ptr_not_equal(runtime->imported.malloc, runtime->exported.malloc);
    assert_ptr_equal(runtime->imported.free, find_export(runtime->module, "free"));
    void *first = first_block_of(runtime->client);
    assert_int_equal(crtheap_owns(first) != 0, loaded_late);
}

static void pass_blocks(const struct heap_functions *maker, const struct heap_functions *taker, size_t size)
{
    census_start();
    char *block = maker->malloc(size);
    memset(block, 'x', size);
    assert_growth(1, 0);
    assert_int_equal(taker->msize(block), size);
    block = taker->realloc(block, 3 * size);
    assert_int_equal(block[size - 1], 'x');
    assert_int_equal(maker->msize(block), 3 * size);
    assert_growth(0, 0);
    taker->free(block);
    assert_growth(-1, 0);

    block = maker->calloc(size, 1);
    assert_int_equal(block[0] | block[size - 1], 0);
    assert_growth(1, 0);
    assert_null(taker->realloc(block, 0));
    assert_growth(-1, 0);

    block = maker->realloc(NULL, size);
    assert_growth(1, 0);
    taker->free(block);
    taker->free(NULL);
    assert_growth(-1, 0);
}

static void blocks_are_ours_by_every_route(void **state)
{
    const struct runtime *runtime = *state;
    for (size_t size = 30; size < 1000000; size *= 100) {
        pass_blocks(&runtime->imported, &runtime->imported, size);
        pass_blocks(&runtime->imported, &runtime->exported, size);
        pass_blocks(&runtime->exported, &runtime->imported, size);
    }
    void *empty = runtime->imported.malloc(0);
    char *copy = runtime->imported.strdup("text");
    assert_growth(2, 0);
    runtime->exported.free(empty);
    runtime->imported.free(copy);
    assert_growth(-2, 0);
}

static void blocks_cross_to_every_other_runtime(void **state)
{
    const struct runtime *runtime = *state;
    for (size_t i = 0; i < runtime_count; i++)
        pass_blocks(&runtime->imported, &runtimes[i].exported, 50);
}

static void operators_use_our_heap(void **state)
{
    const struct runtime *runtime = *state;
    const struct heap_functions *routes[] = {&runtime->imported, &runtime->exported};
    assert_ptr_not_equal(routes[0]->new_scalar, routes[1]->new_scalar);
    census_start();
    for (size_t pair = 0; pair < 4; pair++) {
        void *scalar = routes[pair / 2]->new_scalar(24);
        void *array = routes[pair / 2]->new_array(24000);
        assert_growth(2, 0);
        routes[pair % 2]->delete_scalar(scalar);
        routes[pair % 2]->delete_array(array);
        assert_growth(-2, 0);
    }
}

static void old_blocks_stay_in_their_heap(void **state)
{
    const struct runtime *runtime = *state;
    const struct heap_functions *routes[] = {&runtime->imported, &runtime->exported};
    for (size_t i = 0; i < ARRAYSIZE(runtime->old_blocks); i++) {
        const struct heap_functions *route = routes[i % 2];
        char *block = runtime->old_blocks[i];
        census_start();
        assert_int_equal(route->msize(block), sizeof "from before");
        if (i >= 2)
            block = route->realloc(block, 5000);
        assert_string_equal(block, "from before");
        assert_false(crtheap_owns(block));
        route->free(block);
        assert_growth(0, -1);
    }
}

static void whole_heap_functions_see_our_blocks(void **state)
{
    const struct runtime *runtime = *state;
    int (*heapwalk)(_HEAPINFO *) = find_export(runtime->module, "_heapwalk");
    void *ours[] = {runtime->imported.malloc(77), runtime->imported.malloc(777777)};
    size_t sizes[ARRAYSIZE(ours)] = {0};
    bool old_seen = false;
    _HEAPINFO entry = {0};
    int outcome;
    while ((outcome = heapwalk(&entry)) == _HEAPOK) {
        for (size_t i = 0; i < ARRAYSIZE(ours); i++)
            sizes[i] += entry._pentry == ours[i] && entry._useflag == _USEDENTRY ? entry._size : 0;
        old_seen |= entry._pentry == runtime->old_blocks[0];
    }
    assert_int_equal(outcome, _HEAPEND);
    assert_int_equal(sizes[0], 77);
    assert_int_equal(sizes[1], 777777);
    assert_int_equal(old_seen, !loaded_late);
    assert_int_equal(((int (*)(void))find_export(runtime->module, "_heapchk"))(), _HEAPOK);

    struct crtheap_stats before, after;
    crtheap_get_stats(&before);
    runtime->imported.free(ours[0]);
    runtime->imported.free(ours[1]);
    assert_int_equal(((int (*)(void))find_export(runtime->module, "_heapmin"))(), 0);
    crtheap_get_stats(&after);
    assert_true(after.committed_bytes + 700000 < before.committed_bytes);
}

static unsigned handler_calls;
static size_t handler_size;

static int retry_twice(size_t size)
{
    handler_size = size;
    return ++handler_calls < 3;
}

static void *either_export(const struct runtime *runtime, const char *plain, const char *decorated)
{
    return find_export(runtime->module, real(runtime, plain) != NULL ? plain : decorated);
}

static void set_handler(const struct runtime *runtime, new_handler *handler, int mode)
{
    new_handler *(*set)(new_handler *) = either_export(runtime, "_set_new_handler", SET_NEW_HANDLER);
    set(handler);
    assert_ptr_equal(set(handler), handler);
    ((int (*)(int))either_export(runtime, "_set_new_mode", "?_set_new_mode@@YAHH@Z"))(mode);
}

#define assert_fails(runtime, request, calls)         \
    do {                                              \
        handler_calls = 0;                            \
        *errno_of(runtime) = 0;                       \
        assert_null(request);                         \
        assert_int_equal(*errno_of(runtime), ENOMEM); \
        assert_int_equal(handler_calls, calls);       \
    } while (0)

static void check_failures(const struct runtime *runtime, const struct heap_functions *route, unsigned calls)
{
    char *block = route->strdup("intact");
    assert_fails(runtime, route->malloc(UNMEETABLE), calls);
    assert_fails(runtime, route->calloc(UNMEETABLE, 1), calls);
    assert_fails(runtime, route->realloc(block, UNMEETABLE), calls);
    assert_fails(runtime, route->calloc(SIZE_MAX / 2, 3), 0);
    assert_fails(runtime, route->realloc(block, SIZE_MAX), 0);
    assert_string_equal(block, "intact");
    route->free(block);
}

static void failure_is_as_on_microsofts_runtime(void **state)
{
    const struct runtime *runtime = *state;
    for (int mode = 0; mode <= 1; mode++) {
        set_handler(runtime, retry_twice, mode);
        check_failures(runtime, &runtime->imported, mode == 1 ? 3 : 0);
        check_failures(runtime, &runtime->exported, mode == 1 ? 3 : 0);
        assert_fails(runtime, runtime->imported.malloc(SIZE_MAX), 0);
    }
    assert_int_equal(handler_size, UNMEETABLE);

    /* Each runtime keeps its own handler and errno. */
    const struct runtime *other = runtime == runtimes ? &runtimes[1] : runtimes;
    set_handler(other, NULL, 1);
    *errno_of(runtime) = 0;
    assert_fails(other, other->imported.malloc(UNMEETABLE), 0);
    assert_int_equal(*errno_of(runtime), 0);
    set_handler(other, NULL, 0);
    set_handler(runtime, NULL, 0);
}

enum { RETURNED_NULL, RETURNED_BLOCK, THREW };

/* C cannot catch, so the request has a thread of its own, which a throw ends. */
static LONG CALLBACK catch_cxx_exception(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode == 0xE06D7363)
        ExitThread(THREW);
    return EXCEPTION_CONTINUE_SEARCH;
}

static DWORD WINAPI request_too_much(void *operator_new)
{
    return ((void *(*)(size_t))operator_new)(UNMEETABLE) ? RETURNED_BLOCK : RETURNED_NULL;
}

static bool failing_new_throws(void *(*operator_new)(size_t))
{
    HANDLE thread = CreateThread(NULL, 0, request_too_much, (void *)operator_new, 0, NULL);
    assert_int_equal(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    DWORD outcome = RETURNED_BLOCK;
    GetExitCodeThread(thread, &outcome);
    CloseHandle(thread);
    assert_int_not_equal(outcome, RETURNED_BLOCK);
    return outcome == THREW;
}

static void operator_new_fails_in_its_runtimes_way(void **state)
{
    const struct runtime *runtime = *state;
    void *catcher = AddVectoredExceptionHandler(TRUE, catch_cxx_exception);
    bool throws = failing_new_throws(runtime->exported.new_scalar);
    set_handler(runtime, retry_twice, 0);
    handler_calls = 0;
    assert_int_equal(failing_new_throws(runtime->imported.new_scalar), throws);
    assert_int_equal(handler_calls, 3);
    set_handler(runtime, NULL, 0);
    RemoveVectoredExceptionHandler(catcher);
}

static void success_keeps_errno_and_the_last_error(void **state)
{
    const struct runtime *runtime = *state;
    int *error = errno_of(runtime);
    *error = EDOM;
    SetLastError(ERROR_BAD_LENGTH);
    runtime->imported.free(runtime->imported.realloc(runtime->imported.strdup("text"), 3000000));
    assert_int_equal(GetLastError(), ERROR_BAD_LENGTH);
    assert_int_equal(*error, EDOM);
}

static bool applies(CMUnitTestFunction test, const struct runtime *runtime)
{
    if (test == operators_use_our_heap || test == operator_new_fails_in_its_runtimes_way)
        return strcmp(runtime->name, "ucrtbase") != 0;
    return test != old_blocks_stay_in_their_heap || !loaded_late;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest each[] = {
        cmocka_unit_test(is_covered),
        cmocka_unit_test(blocks_are_ours_by_every_route),
        cmocka_unit_test(blocks_cross_to_every_other_runtime),
        cmocka_unit_test(operators_use_our_heap),
        cmocka_unit_test(whole_heap_functions_see_our_blocks),
        cmocka_unit_test(old_blocks_stay_in_their_heap),
        cmocka_unit_test(failure_is_as_on_microsofts_runtime),
        cmocka_unit_test(operator_new_fails_in_its_runtimes_way),
        cmocka_unit_test(success_keeps_errno_and_the_last_error),
    };
    loaded_late = argc > 1 && strcmp(argv[1], "late") == 0;
    for (size_t i = 0; i < ARRAYSIZE(runtimes); i++)
        if (has_runtime(formatted("%s.dll", runtimes[i].name)))
            runtimes[runtime_count++] = runtimes[i];

    static struct CMUnitTest tests[ARRAYSIZE(runtimes) * ARRAYSIZE(each)];
    size_t count = 0;
    for (struct runtime *runtime = runtimes; runtime < runtimes + runtime_count; runtime++) {
        for (size_t i = 0; i < ARRAYSIZE(each); i++) {
            if (applies(each[i].test_func, runtime))
                tests[count++] = (struct CMUnitTest){.name = formatted("%s: %s", runtime->name, each[i].name),
                                                     .test_func = each[i].test_func,
                                                     .initial_state = runtime};
        }
    }
    return _cmocka_run_group_tests("runtimes", tests, count, redirect, NULL);
}
