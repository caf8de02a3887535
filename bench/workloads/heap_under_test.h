/* The one heap that a measuring process calls. Every heap is called through these pointers, which cost what
 * an import does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where a heap is named by its DLL, these two stand for the C runtime. */
#define RUNTIME_HEAP "ucrtbase.dll"
#define IMPORTED_HEAP "imports" /* this program's own imports, which `crtheap run` redirects */

#ifdef _WIN64
#define DECORATED(x64, x86) x64
#else
#define DECORATED(x64, x86) x86
#endif

struct heap_under_test {
    void *(*malloc)(size_t size);
    void (*free)(void *block);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void *(*aligned_malloc)(size_t first, size_t second);
    void (*aligned_free)(void *block);
    void *(*new_object)(size_t size);
    void (*delete_sized)(void *block, size_t size);
    bool alignment_comes_first;
};

extern struct heap_under_test heap;

void load_heap(const char *dll);

/* Ends the measurement as one that does not apply, if the heap lacks the export. */
void *require_export(const char *name);

/* Says which C runtime RUNTIME_HEAP is here. */
const char *describe_runtime(void);
