/* What the modules that are built with no SDK take from Windows. */
#pragma once

#include <stddef.h>

#define EXPORT __declspec(dllexport)
#define IMPORT __declspec(dllimport)

IMPORT void __stdcall ExitProcess(unsigned code);
IMPORT void *__stdcall GetModuleHandleA(const char *name);
IMPORT void *__stdcall GetProcAddress(void *module, const char *name);
IMPORT void *__stdcall GetProcessHeap(void);
IMPORT void *__stdcall HeapAlloc(void *heap, unsigned long flags, size_t size);
IMPORT void *__stdcall HeapCreate(unsigned long flags, size_t initial_size, size_t maximum_size);
IMPORT int __stdcall HeapFree(void *heap, unsigned long flags, void *block);
IMPORT void *__stdcall HeapReAlloc(void *heap, unsigned long flags, void *block, size_t size);
IMPORT size_t __stdcall HeapSize(void *heap, unsigned long flags, const void *block);
IMPORT void *__stdcall LoadLibraryA(const char *name);
IMPORT void *__stdcall ResolveDelayLoadedAPI(const void *importer, const void *descriptor, void *failure_hook,
                                             void *system_hook, void **slot, unsigned long flags);
