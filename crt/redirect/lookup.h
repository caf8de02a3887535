/* Functions found at run time get the same replacements as imported ones. The usual delay-load helpers call
 * GetProcAddress; the one that Windows 8 added calls ResolveDelayLoadedAPI. */
#pragma once

#include <windows.h>

FARPROC WINAPI lookup_get_proc_address(HMODULE module, const char *name);

void *WINAPI lookup_resolve_delay_load(void *importer, const IMAGE_DELAYLOAD_DESCRIPTOR *descriptor,
                                       void *failure_hook, void *system_hook, IMAGE_THUNK_DATA *slot,
                                       ULONG flags);
