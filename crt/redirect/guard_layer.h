/* The guard layer: in every module, the system functions that take a block route it by its address.
 * Microsoft's recent runtimes allocate from the process heap, so programs do hand malloc's blocks to these.
 */
#pragma once

#include "api/call.h"
#include "redirect/system.h"

BOOL WINAPI guard_heap_free(HANDLE heap, DWORD flags, void *block);
void *WINAPI guard_heap_realloc(HANDLE heap, DWORD flags, void *block, SIZE_T size);
SIZE_T WINAPI guard_heap_size(HANDLE heap, DWORD flags, const void *block);
BOOL WINAPI guard_heap_validate(HANDLE heap, DWORD flags, const void *block);
HLOCAL WINAPI guard_local_free(HLOCAL block);
HGLOBAL WINAPI guard_global_free(HGLOBAL block);

/* HeapAlloc on our heap, and HeapReAlloc on whichever holds the block. */
void *routed_allocate(DWORD flags, size_t size, const struct call *call);
void *routed_resize(HANDLE heap, DWORD flags, void *block, size_t size, const struct call *call);
