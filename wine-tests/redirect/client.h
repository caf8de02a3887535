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

#ifdef _WIN64
#define DECORATED(x64, x86) x64
#else
#define DECORATED(x64, x86) x86
#endif

#define NEW_SCALAR DECORATED("??2@YAPEAX_K@Z", "??2@YAPAXI@Z")
#define NEW_ARRAY DECORATED("??_U@YAPEAX_K@Z", "??_U@YAPAXI@Z")
#define DELETE_SCALAR DECORATED("??3@YAXPEAX@Z", "??3@YAXPAX@Z")
#define DELETE_ARRAY DECORATED("??_V@YAXPEAX@Z", "??_V@YAXPAX@Z")
#define SET_NEW_HANDLER \
    DECORATED("?_set_new_handler@@YAP6AH_K@ZP6AH0@Z@Z", "?_set_new_handler@@YAP6AHI@ZP6AHI@Z@Z")
