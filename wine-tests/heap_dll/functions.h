/* The heap functions of one DLL, so that a test can use several heaps side by side. */
#pragma once

#include <crtheap.h>
#include <malloc.h>
#include <windows.h>

/* Below _HEAP_MAXREQ, but more than any process has. */
#define HUGE_SIZE (SIZE_MAX - 0xFFFFF)

/* Those that the DLL lacks are NULL. */
struct functions {
    HMODULE module;
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void *(*recalloc)(void *block, size_t count, size_t size);
    void *(*expand)(void *block, size_t size);
    size_t (*msize)(void *block);
    void (*free)(void *block);
    void *(*aligned_offset_malloc)(size_t size, size_t alignment, size_t offset);
    void *(*aligned_offset_recalloc)(void *block, size_t count, size_t size, size_t alignment, size_t offset);
    size_t (*aligned_msize)(void *block, size_t alignment, size_t offset);
    void (*aligned_free)(void *block);
    int (*heapwalk)(_HEAPINFO *entry);
    int (*heapchk)(void);
    int (*heapmin)(void);

    char *(*strdup)(const char *text);
    char *(*getcwd)(char *buffer, int size);
    int *(*errno_location)(void);

    int (*owns)(const void *address);
    const char *(*version)(void);
    void (*get_stats)(struct crtheap_stats *stats);
};

struct functions functions_of(const char *dll);

void run_on_a_new_thread(DWORD(WINAPI *work)(void *argument), void *argument);
