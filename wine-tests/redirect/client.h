/* A DLL built once for each C runtime, through which a test calls that runtime as an ordinary importer does.
 */
#pragma once

#include <stddef.h>

struct heap_functions {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void (*free)(void *block);
    size_t (*msize)(void *block);
    char *(*strdup)(const char *text);

    /* NULL for the UCRT, which exports no operators. */
    void *(*new_scalar)(size_t size);
    void *(*new_array)(size_t size);
    void (*delete_scalar)(void *block);
    void (*delete_array)(void *block);
};

/* Exported as "client_functions". Gives what its import table holds now. */
typedef void client_functions_fn(struct heap_functions *functions);

/* Exported as "client_first_block". Gives the block that it allocated in DllMain, and frees as it unloads. */
typedef void *client_first_block_fn(void);

#ifdef _WIN64
#define DECORATED(x64, x86) x64
#else
#define DECORATED(x64, x86) x86
#endif

#define NEW_SCALAR DECORATED("??2@YAPEAX_K@Z", "??2@YAPAXI@Z")
#define NEW_ARRAY DECORATED("??_U@YAPEAX_K@Z", "??_U@YAPAXI@Z")
#define DELETE_SCALAR DECORATED("??3@YAXPEAX@Z", "??3@YAXPAX@Z")
#define DELETE_ARRAY DECORATED("??_V@YAXPEAX@Z", "??_V@YAXPAX@Z")
