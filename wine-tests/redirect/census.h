/* Counts the live blocks of every heap. Wine's heap survives a wrong pointer, so only a count shows where a
 * block really went. The tests that use this run on one thread. */
#pragma once

#include <stddef.h>
#include <windows.h>

#include "crtheap.h"
#include "redirect/client.h"

/* Starts counting from now. */
void census_start(void);

/* Asserts by how many blocks our heap and the system's heaps have grown since the last count, and starts
 * again. */
#define assert_growth(ours, systems) check_growth(ours, systems, __FILE__, __LINE__)
void check_growth(ptrdiff_t ours, ptrdiff_t systems, const char *file, int line);

/* These fail the test if the DLL or the export is missing. */
HMODULE load_library(const char *name);
void *find_export(HMODULE module, const char *name);

/* What the import table of a DLL built from client.c holds now, and the block that its DllMain allocated. */
struct heap_functions imports_of(HMODULE client);
void *first_block_of(HMODULE client);

/* The status of a module that must be loaded. */
struct crtheap_module_status status_of(const void *module);
