/* Checkpoints, differences, statistics and dumps. */
#include "fixture.h"

#include <windows.h>

#include "support/files.h"

#define CLIENT_AB (_CLIENT_BLOCK | 0xAB << 16)

static const char *dump_since(const _CrtMemState *start)
{
    _CrtMemDumpAllObjectsSince(start);
    return take_reports();
}

static const char *line_of(void *block, const char *use, const char *rest)
{
    return formatted("{%ld} %s block at 0x%0*llX, %s bytes long.\n", header_of(block)->request, use,
                     (int)(2 * sizeof block), (unsigned long long)(uintptr_t)block, rest);
}

static const char *framed(const char *objects)
{
    return formatted("Dumping objects ->\n%sObject dump complete.\n", objects);
}

static void the_list_is_walkable_from_a_checkpoint(void **state)
{
    (void)state;
    void *oldest = malloc(1), *middle = malloc(2), *newest = malloc(3);
    _CrtMemState now;
    _CrtMemCheckpoint(&now);
    assert_ptr_equal(now.pBlockHeader, header_of(newest));
    assert_null(now.pBlockHeader->prev);
    assert_ptr_equal(now.pBlockHeader->next, header_of(middle));
    free(middle);
    assert_ptr_equal(now.pBlockHeader->next, header_of(oldest));
    assert_ptr_equal(header_of(oldest)->prev, now.pBlockHeader);
    free(oldest);
    free(newest);
}

static void differences_count_by_type(void **state)
{
    (void)state;
    _CrtMemState before, after, difference;
    _CrtMemCheckpoint(&before);
    void *runtimes = _malloc_dbg(7, _CRT_BLOCK, NULL, 0);
    void *ignored = _malloc_dbg(100, _IGNORE_BLOCK, NULL, 0);
    free(malloc(1000));
    _CrtMemCheckpoint(&after);
    assert_false(_CrtMemDifference(&difference, &before, &after));
    _crtDbgFlag |= _CRTDBG_CHECK_CRT_DF;
    assert_true(_CrtMemDifference(&difference, &before, &after));
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF | _CRTDBG_DELAY_FREE_MEM_DF;
    free(malloc(3));
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF;
    _CrtMemCheckpoint(&after);
    assert_false(_CrtMemDifference(&difference, &before, &after));

    void *normal = malloc(20), *client = _malloc_dbg(30, CLIENT_AB, NULL, 0);
    _CrtMemCheckpoint(&after);
    assert_true(_CrtMemDifference(&difference, &before, &after));
    difference.lHighWaterCount = 99;
    _CrtMemDumpStatistics(&difference);
    assert_string_equal(take_reports(), "3 bytes in 1 Free Blocks.\n"
                                        "20 bytes in 1 Normal Blocks.\n"
                                        "7 bytes in 1 CRT Blocks.\n"
                                        "0 bytes in 0 Ignore Blocks.\n"
                                        "30 bytes in 1 Client Blocks.\n"
                                        "Largest number used: 99 bytes.\n"
                                        "Total allocations: 1060 bytes.\n");
    _CrtMemDifference(&difference, &after, &before);
    _CrtMemDumpStatistics(&difference);
    assert_contains(take_reports(), "\n-20 bytes in -1 Normal Blocks.\n");
    free(runtimes);
    free(ignored);
    free(normal);
    _free_dbg(client, CLIENT_AB);
}

static void the_high_water_mark_is_the_peak_of_live_bytes(void **state)
{
    (void)state;
    _CrtMemState before, after;
    _CrtMemCheckpoint(&before);
    size_t live = before.lSizes[_NORMAL_BLOCK] + before.lSizes[_CRT_BLOCK] + before.lSizes[_CLIENT_BLOCK];
    void *large = malloc(before.lHighWaterCount);
    free(malloc(5));
    free(malloc(3));
    free(large);
    _CrtMemCheckpoint(&after);
    assert_int_equal(after.lHighWaterCount, live + before.lHighWaterCount + 5);
}

static void null_states_are_invalid(void **state)
{
    (void)state;
    _CrtMemState some = {0};
    _CrtMemCheckpoint(NULL);
    assert_was_invalid();
    assert_false(_CrtMemDifference(&some, NULL, &some));
    assert_was_invalid();
    _CrtMemDumpStatistics(NULL);
    assert_was_invalid();
    _CrtDoForAllClientObjects(NULL, NULL);
    assert_was_invalid();
}

static void dumps_have_microsofts_text(void **state)
{
    (void)state;
    _CrtMemState start;
    _CrtMemCheckpoint(&start);
    void *normal = memcpy(_malloc_dbg(20, _NORMAL_BLOCK, "dir\\a.c", 12), "0123456789\n\t\x80%s~ijk", 20);
    void *client = _calloc_dbg(1, 2, CLIENT_AB, NULL, 0);
    void *runtimes = _malloc_dbg(0, _CRT_BLOCK, NULL, 0);
    const char *visible =
        formatted("%s Data: <  > 00 00 \ndir\\a.c(12) : %s"
                  " Data: <0123456789   %%s~> 30 31 32 33 34 35 36 37 38 39 0A 09 80 25 73 7E \n",
                  line_of(client, "client", "subtype ab, 2"), line_of(normal, "normal", "20"));
    assert_string_equal(dump_since(&start), framed(visible));
    assert_int_equal(last_report_type, _CRT_WARN);

    assert_true(_CrtDumpMemoryLeaks());
    assert_contains(take_reports(), formatted("Detected memory leaks!\nDumping objects ->\n%s", visible));
    assert_contains(dump_since(NULL), visible);

    _crtDbgFlag |= _CRTDBG_CHECK_CRT_DF;
    assert_string_equal(
        dump_since(&start),
        framed(formatted("%s Data: <> \n%s", line_of(runtimes, "crt", "subtype 0, 0"), visible)));
    free(normal);
    _free_dbg(client, CLIENT_AB);
    free(runtimes);
    assert_string_equal(dump_since(&start), framed(""));
}

static void a_checkpoint_outlives_its_newest_block(void **state)
{
    (void)state;
    void *older = malloc(40), *newest = malloc(40);
    _CrtMemState start, inner;
    _CrtMemCheckpoint(&start);
    free(newest);
    void *leak = calloc(1, 40); /* most likely at the same address */
    for (int i = 0; i < 1000; i++)
        _CrtMemCheckpoint(&inner);
    const _CrtMemState copy = start;
    const char *dump = dump_since(&copy);
    assert_contains(dump, line_of(leak, "normal", "40"));
    assert_lacks(dump, line_of(older, "normal", "40"));
    free(older);
    free(leak);
}

static void report_client(void *data, size_t size)
{
    free(malloc(1));
    _RPTN(_CRT_WARN, "%c of %zu\n", *(char *)data, size);
}

static void the_dump_hook_replaces_the_data_line(void **state)
{
    (void)state;
    _CrtMemState start;
    _CrtMemCheckpoint(&start);
    char *client = memset(_malloc_dbg(3, _CLIENT_BLOCK, NULL, 0), 'q', 3);
    assert_null(_CrtSetDumpClient(report_client));
    assert_ptr_equal(_CrtGetDumpClient(), report_client);
    assert_string_equal(dump_since(&start),
                        framed(formatted("%sq of 3\n", line_of(client, "client", "subtype 0, 3"))));
    _free_dbg(client, _CLIENT_BLOCK);
}

enum { CLIENTS = 9 };
static char *clients[CLIENTS];

/* Frees the block visited, and for every third the next one too, and makes a block that must not be met. */
static void visit_and_disturb(void *data, void *order)
{
    int number = *(char *)data - '0';
    strncat(order, data, 1);
    _free_dbg(data, _CLIENT_BLOCK);
    if (number % 3 == 2)
        _free_dbg(clients[number - 1], _CLIENT_BLOCK);
    clients[number] = memset(_malloc_dbg(1, _CLIENT_BLOCK, NULL, 0), 'x', 1);
}

static void release(void *data, void *count)
{
    _free_dbg(data, _CLIENT_BLOCK);
    ++*(int *)count;
}

static void client_blocks_are_visited_newest_first_whatever_the_visitor_does(void **state)
{
    (void)state;
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = memset(_malloc_dbg(1, _CLIENT_BLOCK, NULL, 0), '0' + i, 1);
    char order[2 * CLIENTS] = "";
    _CrtDoForAllClientObjects(visit_and_disturb, order);
    assert_string_equal(order, "865320");

    int count = 0;
    _crtDbgFlag = 0;
    _CrtDoForAllClientObjects(release, &count);
    assert_int_equal(count, 0);
    _crtDbgFlag = _CRTDBG_ALLOC_MEM_DF;
    _CrtDoForAllClientObjects(release, &count);
    assert_int_equal(count, 6);
}

static void a_file_name_outlives_its_module(void **state)
{
    (void)state;
    _CrtMemState start;
    _CrtMemCheckpoint(&start);
    HMODULE plugin = LoadLibraryA(bin_path("crtdbg_plugin.dll"));
    void *(*leak)(void) = (void *)GetProcAddress(plugin, "leak");
    void *block = leak();
    FreeLibrary(plugin);
    assert_null(GetModuleHandleA("crtdbg_plugin.dll"));
    assert_contains(dump_since(&start), "unloaded.c(77) : {");
    free(block);
}

static void an_unreadable_file_name_is_not_read(void **state)
{
    (void)state;
    _CrtMemState start;
    _CrtMemCheckpoint(&start);
    void *block = _malloc_dbg(1, _NORMAL_BLOCK, (const char *)16, 5);
    assert_contains(dump_since(&start), "\n#File Error#(5) : {");
    free(block);
}

static void heapwalk_lists_live_data(void **state)
{
    (void)state;
    void *block = malloc(123), *aligned = _aligned_malloc(45, 256);
    int found = 0, status;
    _HEAPINFO entry = {0};
    while ((status = _heapwalk(&entry)) == _HEAPOK)
        found +=
            (entry._pentry == block && entry._size == 123) || (entry._pentry == aligned && entry._size == 45);
    assert_int_equal(status, _HEAPEND);
    assert_int_equal(found, 2);
    free(block);
    _aligned_free(aligned);
}

int run_state_tests(void)
{
    const struct CMUnitTest states[] = {
        TEST(the_list_is_walkable_from_a_checkpoint),
        TEST(differences_count_by_type),
        TEST(the_high_water_mark_is_the_peak_of_live_bytes),
        TEST(null_states_are_invalid),
        TEST(dumps_have_microsofts_text),
        TEST(a_checkpoint_outlives_its_newest_block),
        TEST(the_dump_hook_replaces_the_data_line),
        TEST(client_blocks_are_visited_newest_first_whatever_the_visitor_does),
        TEST(a_file_name_outlives_its_module),
        TEST(an_unreadable_file_name_is_not_read),
        TEST(heapwalk_lists_live_data),
    };
    return cmocka_run_group_tests(states, NULL, NULL);
}
