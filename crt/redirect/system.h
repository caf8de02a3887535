/* The functions of Windows that redirection replaces, and the modules that belong to Windows.
 *
 * An import is recognised by the address it is bound to. That holds whichever DLL, API set or ordinal it was
 * imported through, and never matches a slot that is unbound or that someone else has replaced. */
#pragma once

#include <windows.h>

#include "host/modules.h"

enum system_function {
    /* Those that may be handed one of our blocks. */
    SYSTEM_HEAP_FREE,
    SYSTEM_HEAP_REALLOC,
    SYSTEM_HEAP_SIZE,
    SYSTEM_HEAP_VALIDATE,

    SYSTEM_HEAP_ALLOC,
    SYSTEM_HEAP_WALK,
    SYSTEM_HEAP_COMPACT,
    SYSTEM_LOCAL_FREE,
    SYSTEM_GLOBAL_FREE,
    SYSTEM_GET_PROC_ADDRESS,
    SYSTEM_RESOLVE_DELAY_LOAD,
    SYSTEM_CREATE_PROCESS_A,
    SYSTEM_CREATE_PROCESS_W,
    SYSTEM_CREATE_PROCESS_AS_USER_A,
    SYSTEM_CREATE_PROCESS_AS_USER_W,
    SYSTEM_OTHER,
};

static inline bool system_receives_blocks(enum system_function function)
{
    return function <= SYSTEM_HEAP_VALIDATE;
}

/* Looks the functions up. Call it once, before anything below. */
void system_learn(void);

enum system_function system_function_at(const void *address);
enum system_function system_function_named(const char *name);

/* The real function, for a replacement to pass calls on to. */
const void *system_original(enum system_function function);

/* Whether the module is a part of Windows, or of Wine. */
bool system_owns_module(const struct host_module *module);

/* Whether it is kernel32 or kernelbase, through whose own imports the real functions run. */
bool system_is_kernel(const void *module);

/* Whether the address is in this DLL. */
bool system_self_holds(const void *address);

/* What the Heap functions come down to. Unlike kernel32's, these never pass through an import table. */
void *NTAPI RtlAllocateHeap(void *heap, ULONG flags, SIZE_T size);
void *NTAPI RtlReAllocateHeap(void *heap, ULONG flags, void *block, SIZE_T size);
BOOLEAN NTAPI RtlFreeHeap(void *heap, ULONG flags, void *block);
SIZE_T NTAPI RtlSizeHeap(void *heap, ULONG flags, const void *block);
BOOLEAN NTAPI RtlValidateHeap(void *heap, ULONG flags, const void *block);
