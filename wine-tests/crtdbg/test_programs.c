/* What whole programs print and how they end, with no debugger and the default report modes. */
#include <windows.h>

#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

#define HEAP_CORRUPTION 0xC0000374
#define ABORTED 3
#define BAD_POINTER "Assertion failed: _CrtIsValidHeapPointer(block)\n"

struct misuse {
    const char *command;
    uint32_t exit_code;
    const char *texts[3];
};

static const struct misuse misuses[] = {
    {"crtdbg_c overrun",
     HEAP_CORRUPTION,
     {"HEAP CORRUPTION DETECTED: after Normal block (#", "c_program.c("}},
    {"crtdbg_c overrun_then_realloc", HEAP_CORRUPTION, {"HEAP CORRUPTION DETECTED: after Normal block (#"}},
    {"crtdbg_c underrun", HEAP_CORRUPTION, {"HEAP CORRUPTION DETECTED: before Normal block (#"}},
    {"crtdbg_c aligned_underrun", HEAP_CORRUPTION, {"HEAP CORRUPTION DETECTED: before Normal block (#"}},
    {"crtdbg_c overrun_into_next_header",
     HEAP_CORRUPTION,
     {"Assertion failed: is_block_type_valid(header->_block_use)\n", "has been overwritten.\n"}},
    {"crtdbg_c write_after_free",
     HEAP_CORRUPTION,
     {"on top of Free block at 0x", "Assertion failed: _CrtCheckMemory()\n"}},
    {"crtdbg_c double_free", HEAP_CORRUPTION, {BAD_POINTER, " has already been freed.\n"}},
    {"crtdbg_c interior_free",
     HEAP_CORRUPTION,
     {BAD_POINTER, " is not the start of a heap block.\n", "c_program.c("}},
    {"crtdbg_c stack_free", HEAP_CORRUPTION, {BAD_POINTER, " is not the start of a heap block.\n"}},
    {"crtdbg_c wild_free", HEAP_CORRUPTION, {BAD_POINTER, " is not the start of a heap block.\n"}},
    {"crtdbg_c aligned_to_free",
     HEAP_CORRUPTION,
     {"The Block at 0x", " was allocated by aligned routines, use _aligned_free()\n"}},
    {"crtdbg_c plain_to_aligned_free",
     HEAP_CORRUPTION,
     {"The block at 0x", " was not allocated by _aligned routines, use free()\n"}},
    {"crtdbg_c wrong_type",
     HEAP_CORRUPTION,
     {"Assertion failed: header->_block_use == block_use || header->_block_use == _CRT_BLOCK && "
      "block_use == _NORMAL_BLOCK\n"}},
    {"crtdbg_c bad_type", HEAP_CORRUPTION, {"Error: memory allocation: bad memory block type.\n"}},
    {"crtdbg_c assertion", ABORTED, {"c_program.c(", ") : Assertion failed: 1 + 1 == 3\n"}},
    {"crtdbg_c error", ABORTED, {"error 5\n"}},
    {"crtdbg_c break_on_request", EXCEPTION_BREAKPOINT, {"breaking at allocation request 50\n"}},
    {"crtdbg_cxx new_to_free", HEAP_CORRUPTION, {" was allocated by new but released by free.\n"}},
    {"crtdbg_cxx malloc_to_delete", HEAP_CORRUPTION, {" was allocated by malloc but released by delete.\n"}},
    {"crtdbg_cxx array_to_delete",
     HEAP_CORRUPTION,
     {" by new[] but released by delete.\n", "cxx_program.cpp("}},
    {"crtdbg_cxx scalar_to_array_delete", HEAP_CORRUPTION, {" by new but released by delete[].\n"}},
    {"crtdbg_cxx aligned_new_to_delete", HEAP_CORRUPTION, {" by aligned new but released by delete.\n"}},
    {"crtdbg_cxx wrong_size", HEAP_CORRUPTION, {" is 40 bytes long but was deleted as 4 bytes.\n"}},
    {"crtdbg_cxx doctest", ABORTED, {"Assertion failed: during\n", "Assertion failed: after\n"}},
};

static void misuse_is_named_and_ends_the_program(void **state)
{
    const struct misuse *misuse = *state;
    struct run run = run_command("%s", misuse->command);
    assert_exit_code(run, misuse->exit_code);
    assert_lacks(run.out, "survived");
    for (size_t i = 0; i < ARRAYSIZE(misuse->texts) && misuse->texts[i]; i++)
        assert_contains(run.err, misuse->texts[i]);
}

static struct run run_to_the_end(const char *command)
{
    struct run run = run_command("%s", command);
    assert_exit_code(run, 0);
    assert_contains(run.out, "survived");
    return run;
}

/* The program prints how the report of its one leak should start, just before it says that it survived. */
static void assert_one_leak(struct run run)
{
    const char *end = strstr(run.out, "\nsurvived"), *start = end;
    while (start > run.out && start[-1] != '\n')
        start--;
    assert_contains(run.err, formatted("%.*s", (int)(end - start), start));
    const char *opening = "Detected memory leaks!\nDumping objects ->\n";
    assert_memory_equal(run.err, opening, strlen(opening));
    assert_string_equal(strstr(run.err, " bytes long"),
                        " bytes long.\n Data: <lost> 6C 6F 73 74 \nObject dump complete.\n");
}

static void clean_programs_report_nothing(void **state)
{
    (void)state;
    assert_string_equal(run_to_the_end("crtdbg_c clean").err, "");
    assert_string_equal(run_to_the_end("crtdbg_c_ucrt clean").err, "");
    assert_string_equal(run_to_the_end("crtdbg_cxx clean").err, "");
}

static void leaks_are_named_by_file_and_line_at_exit(void **state)
{
    (void)state;
    assert_one_leak(run_to_the_end("crtdbg_c leak"));
    assert_one_leak(run_to_the_end("crtdbg_c nameless_leak"));
    assert_one_leak(run_to_the_end("crtdbg_cxx leak"));
}

static void without_debug_the_header_does_nothing(void **state)
{
    (void)state;
    assert_string_equal(run_to_the_end("crtdbg_c_release leak").err, "");
    assert_string_equal(run_to_the_end("crtdbg_c_release assertion").err, "");
}

static void a_warning_or_a_report_sent_to_a_file_lets_the_program_go_on(void **state)
{
    (void)state;
    assert_string_equal(run_to_the_end("crtdbg_c warning").err, "warning\n");
    struct run run = run_to_the_end("crtdbg_c assertion_to_stdout");
    assert_contains(run.out, ") : Assertion failed!\n");
    assert_string_equal(run.err, "");
}

static void the_leak_dump_runs_although_threads_died_inside_the_heap(void **state)
{
    (void)state;
    for (int round = 0; round < 3; round++)
        assert_contains(run_to_the_end("crtdbg_c exit_while_busy").err,
                        "<lost> 6C 6F 73 74 \nObject dump complete.\n");
}

static void the_test_frameworks_calls_behave(void **state)
{
    (void)state;
    assert_one_leak(run_to_the_end("crtdbg_cxx catch2"));
    assert_string_equal(run_to_the_end("crtdbg_cxx googletest").err, "");
#ifdef _WIN64 /* on x86 only MSVC exceptions pass through the DLL, which test_crtdbg_msvc covers */
    struct run boost = run_to_the_end("crtdbg_cxx boost_test");
    assert_contains(boost.out, "Assertion failed: in a test\ncaught HEAP CORRUPTION DETECTED: after");
    assert_one_leak(boost);
#endif
}

int main(void)
{
    struct CMUnitTest fatal[ARRAYSIZE(misuses)];
    for (size_t i = 0; i < ARRAYSIZE(misuses); i++)
        fatal[i] = (struct CMUnitTest){.name = misuses[i].command,
                                       .test_func = misuse_is_named_and_ends_the_program,
                                       .initial_state = (void *)&misuses[i]};
    const struct CMUnitTest surviving[] = {
        cmocka_unit_test(clean_programs_report_nothing),
        cmocka_unit_test(leaks_are_named_by_file_and_line_at_exit),
        cmocka_unit_test(without_debug_the_header_does_nothing),
        cmocka_unit_test(a_warning_or_a_report_sent_to_a_file_lets_the_program_go_on),
        cmocka_unit_test(the_leak_dump_runs_although_threads_died_inside_the_heap),
        cmocka_unit_test(the_test_frameworks_calls_behave),
    };
    return cmocka_run_group_tests(fatal, NULL, NULL) + cmocka_run_group_tests(surviving, NULL, NULL);
}
