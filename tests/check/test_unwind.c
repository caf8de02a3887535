/* Each function in a chain notes its own return address, and the unwinder must find the same ones. */
#include <malloc.h>
#include <windows.h>

#include "base/attributes.h"
#include "check/images.h"
#include "check/stacks.h"
#include "check/trace.h"
#include "check/unwind.h"
#include "support/test.h"

enum { CAPACITY = 32, ROUNDS = 3 };

static uintptr_t expected[CAPACITY];
static size_t expected_count;
static uintptr_t found[CAPACITY];
static size_t found_count;
static struct unwind_trail trail;
static volatile size_t sink = 1;

#define NOTE_CALLER() (expected[expected_count++] = (uintptr_t)__builtin_return_address(0))

/* Plays the heap, which on x86 keeps frame pointers. */
static NOINLINE void capture(void)
{
    NOTE_CALLER();
    sink += (uintptr_t)__builtin_frame_address(0) != 0;
    struct stack *stack = stacks_at(trace_from_caller(__builtin_return_address(0)));
    found_count = stack->depth;
    memcpy(found, stack->addresses, found_count * sizeof found[0]);
}

static NOINLINE void plain_frame(void)
{
    NOTE_CALLER();
    capture();
}

static NOINLINE void frame_that_uses_every_register(void)
{
    NOTE_CALLER();
    size_t a = sink, b = sink, c = sink, d = sink, e = sink, f = sink, g = sink, h = sink;
    plain_frame();
    sink = (((((((sink ^ a) * b) ^ c) * d) ^ e) * f) ^ g) * h;
}

static NOINLINE void frame_of_varying_size(size_t size)
{
    NOTE_CALLER();
    volatile char *bytes = _alloca(size);
    bytes[0] = 1;
    frame_that_uses_every_register();
    sink += (size_t)bytes[0];
}

static NOINLINE void two_varying_frames(size_t size)
{
    NOTE_CALLER();
    volatile char *bytes = _alloca(size);
    bytes[0] = 1;
    frame_of_varying_size(size);
    sink += (size_t)bytes[0];
}

#ifdef _WIN64
static NOINLINE void huge_frame(void)
{
    NOTE_CALLER();
    volatile char bytes[600000];
    bytes[0] = 1;
    plain_frame();
    sink += (size_t)bytes[0];
}
#endif

static void assert_found_the_chain(void)
{
    assert_true(found_count >= expected_count);
    for (size_t i = 0; i < expected_count; i++)
        assert_int_equal(found[i], expected[expected_count - 1 - i]);
    expected_count = 0;
}

static void follows_frames_with_no_frame_pointer(void **state)
{
    (void)state;
    for (size_t round = 0; round < ROUNDS; round++) {
        frame_that_uses_every_register();
        assert_found_the_chain();
    }
}

static void follows_frames_whose_size_changes(void **state)
{
    (void)state;
    for (size_t round = 1; round <= ROUNDS; round++) {
        two_varying_frames(round * 1000 + sink % 2);
        assert_found_the_chain();
    }
}

/* The innermost frames stand at the same addresses each time, and only an outer one differs. */
static void a_remembered_stack_is_not_taken_for_its_twin(void **state)
{
    (void)state;
    for (size_t round = 0; round < ROUNDS; round++) {
        frame_that_uses_every_register();
        assert_found_the_chain();
        frame_that_uses_every_register();
        assert_found_the_chain();
    }
}

static void gives_the_caller_alone_when_it_is_not_on_the_stack(void **state)
{
    (void)state;
    assert_int_equal(unwind_from_caller(found, found, CAPACITY, &trail), 1);
    assert_int_equal(found[0], (uintptr_t)found);
}

#ifdef _WIN64
static void hands_a_frame_that_no_rule_fits_to_the_system(void **state)
{
    (void)state;
    huge_frame();
    assert_found_the_chain();
}

static NOINLINE int compare_with_the_system(const void *left, const void *right)
{
    void *system[CAPACITY + 1] = {0};
    RtlCaptureStackBackTrace(1, CAPACITY, system, NULL);
    size_t count = 0;
    while (system[count] != NULL) /* Wine walks on past the null address that ends a stack */
        count++;
    assert_int_equal(unwind_from_caller(__builtin_return_address(0), found, CAPACITY, &trail), count);
    assert_memory_equal(found, system, count * sizeof found[0]);
    return *(const int *)left - *(const int *)right;
}

static void agrees_with_the_system_through_its_own_dlls(void **state)
{
    (void)state;
    int numbers[] = {5, 3, 9, 1, 7, 2, 8, 6, 4, 0, 11, 10};
    qsort(numbers, COUNT_OF(numbers), sizeof numbers[0], compare_with_the_system);
}
#else
/* Laid out as the DLLs in Windows' SysWOW64 are: a granule for each section, and the rest of it unreadable.
 */
static uint8_t *code_of_an_image_with_gaps(void)
{
    enum { PAGE = 0x1000, GRANULE = 0x10000 };
    uint8_t *base = VirtualAlloc(NULL, 2 * GRANULE, MEM_RESERVE, PAGE_READWRITE);
    memcpy(VirtualAlloc(base, PAGE, MEM_COMMIT, PAGE_READWRITE), GetModuleHandleW(NULL), PAGE);
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    headers->FileHeader.NumberOfSections = 1;
    headers->OptionalHeader.SectionAlignment = GRANULE;
    headers->OptionalHeader.SizeOfImage = 2 * GRANULE;
    *IMAGE_FIRST_SECTION(headers) = (IMAGE_SECTION_HEADER){
        .Misc.VirtualSize = PAGE, .VirtualAddress = GRANULE, .Characteristics = IMAGE_SCN_MEM_EXECUTE};
    headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT] = (IMAGE_DATA_DIRECTORY){0};
    images_add(base, L"gaps.dll");
    return VirtualAlloc(base + GRANULE, PAGE, MEM_COMMIT, PAGE_READWRITE);
}

static void never_reads_between_sections(void **state)
{
    (void)state;
    uint8_t *code = code_of_an_image_with_gaps();
    const struct __attribute__((packed)) {
        uint16_t call_through;
        uint8_t *slot;
    } call = {0x15FF, code - 100};
    memcpy(code + 100, &call, sizeof call);
    const uint8_t *stack[200] = {code, code + 100 + sizeof call};
    CONTEXT context = {.Eip = (DWORD)(code + 200), .Esp = (DWORD)stack};
    assert_int_equal(unwind_from_context(&context, found, CAPACITY), 1);
}
#endif

int main(void)
{
    images_add(GetModuleHandleW(NULL), L"test.exe");
    trace_depth = 16;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_frames_with_no_frame_pointer),
        cmocka_unit_test(follows_frames_whose_size_changes),
        cmocka_unit_test(a_remembered_stack_is_not_taken_for_its_twin),
        cmocka_unit_test(gives_the_caller_alone_when_it_is_not_on_the_stack),
#ifdef _WIN64
        cmocka_unit_test(hands_a_frame_that_no_rule_fits_to_the_system),
        cmocka_unit_test(agrees_with_the_system_through_its_own_dlls),
#else
        cmocka_unit_test(never_reads_between_sections),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
