/* Freeing and measuring blocks, and looking at the whole heap. */
#include "contract/probe.h"

#include <malloc.h>
#include <string.h>
#include <windows.h>

enum { ALIGNMENT = 64 };

static bool is_aligned_function(const char *name)
{
    return strstr(name, "_aligned") != NULL;
}

static void release(const char *function, const char *what, word block)
{
    begin_case(CORE);
    say("%s(%s) ->", function, what);
    WATCH(function, block);
    say_effects(0, 0);
}

static void freeing(void)
{
    release("free", "NULL", 0);
    release("_free_base", "NULL", 0);
    release("_aligned_free", "NULL", 0);
    release("free", "block", CALL("malloc", 100));
    release("_free_base", "block", CALL("malloc", 100));
    release("_aligned_free", "block", CALL("_aligned_malloc", 100, ALIGNMENT));
    release("free", "_malloc_base block", CALL("_malloc_base", 100));
}

static void small_blocks(void)
{
    begin_case(CORE);
    say("malloc(0) twice ->");
    word first = CALL("malloc", 0), second = CALL("malloc", 0);
    say_flag("distinct", first != 0 && second != 0 && first != second);

    begin_case(CORE);
    say("malloc(0..49) on a two-pointer boundary ->");
    word addresses = 0;
    for (size_t i = 0; i < 200; i++)
        addresses |= CALL("malloc", i / 4);
    say_flag("aligned", addresses % NATURAL_ALIGNMENT == 0);
}

static void size_of_null(const char *function)
{
    begin_case(CORE);
    say("%s(NULL) -> ", function);
    say_size(WATCH(function, 0, ALIGNMENT, 0));
    say_effects(0, 0);
}

static void size_with_bad_alignment(void)
{
    begin_case(QUIRK);
    say("_aligned_msize(block, 15, 0) ->");
    say_flag("failed", WATCH("_aligned_msize", CALL("_aligned_malloc", 100, 16), 15, 0) == SIZE_MAX);
    say_effects(0, 0);
}

static void size_of_nothing(const char *maker)
{
    bool aligned = is_aligned_function(maker);
    begin_case(QUIRK);
    say("size of %s for 0 bytes -> ", maker);
    word block = CALL(maker, 0, aligned ? ALIGNMENT : 0);
    say_size(WATCH(aligned ? "_aligned_msize" : "_msize", block, ALIGNMENT, 0));
    say_effects(0, 0);
}

static void exact_sizes(void)
{
    bool plain = true, resized = true, aligned = true;
    for (size_t size = 4; size < 2000000; size += size / 8 + 1) {
        word block = CALL("malloc", size);
        plain &= CALL("_msize", block) == size;
        block = CALL("realloc", block, size - 1);
        resized &= CALL("_msize", block) == size - 1;
        CALL("free", block);
        block = CALL("_aligned_offset_malloc", size, ALIGNMENT, size % 4);
        aligned &= CALL("_aligned_msize", block, ALIGNMENT, size % 4) == size;
        CALL("_aligned_free", block);
    }
    begin_case(QUIRK);
    say("reported size equals requested size ->");
    say_flag("malloc", plain);
    say_flag("realloc", resized);
    say_flag("aligned", aligned);
}

/* Bytes given up by a shrink must come back as zeros, even within one size class. */
static void regrow(const char *function)
{
    bool clean = true;
    for (size_t size = 32; size < 300; size++) {
        size_t less = size - 1 - size % 15;
        word block = CALL(function, 0, 1, size, ALIGNMENT);
        fill(block, size);
        block = CALL(function, CALL(function, block, 1, less, ALIGNMENT), 1, size, ALIGNMENT);
        clean &= is_filled(block, less) && is_zero(block, less, size);
        CALL(is_aligned_function(function) ? "_aligned_free" : "free", block);
    }
    begin_case(CORE);
    say("%s: shrink by 1..15 bytes, grow back ->", function);
    say_flag("zeroed", clean);
}

void probe_blocks(void)
{
    freeing();
    small_blocks();
    size_of_null("_msize");
    size_of_null("_aligned_msize");
    size_with_bad_alignment();
    static const char *const makers[] = {"malloc", "calloc", "realloc", "_recalloc", "_aligned_malloc"};
    for (size_t i = 0; i < ARRAYSIZE(makers); i++)
        size_of_nothing(makers[i]);
    exact_sizes();
    regrow("_recalloc");
    regrow("_aligned_recalloc");
}

static void walk(void)
{
    const size_t size = 12345;
    word block = CALL("malloc", size);
    _HEAPINFO entry = {0};
    bool found = false;
    int status;
    while ((status = (int)WATCH("_heapwalk", (word)&entry)) == _HEAPOK)
        found |= (word)entry._pentry == block && entry._useflag == _USEDENTRY && entry._size >= size;
    begin_case(CORE);
    say("_heapwalk from start to end -> ends=%d", status);
    say_flag("live_block_listed", found);
    say_effects(SYSTEM_SETS_LAST_ERROR, 0);
}

void probe_whole_heap(void)
{
    begin_case(CORE);
    say("_heapchk() -> %d", (int)WATCH("_heapchk", 0));
    say_effects(SYSTEM_SETS_LAST_ERROR, 0);

    begin_case(CORE);
    say("_heapwalk(NULL) -> %d", (int)WATCH("_heapwalk", 0));
    say_effects(0, 0);
    walk();

    word handle = CALL("_get_heap_handle", 0);
    begin_case(CORE);
    say("_get_heap_handle() ->");
    say_flag("non_null", handle != 0);
    begin_case(QUIRK);
    say("_get_heap_handle() ->");
    say_flag("process_heap", handle == (word)GetProcessHeap());
}
