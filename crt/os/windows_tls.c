/* The TLS directory that a C runtime would supply. The linker finds it, and these four, by name. */
#include <windows.h>

ULONG _tls_index;

/* The linker sorts .tls sections by name, so these two enclose every THREAD_SLOT. */
__attribute__((section(".tls"))) void *_tls_start = NULL;
__attribute__((section(".tls$ZZZ"))) void *_tls_end = NULL;

static const PIMAGE_TLS_CALLBACK no_callbacks[] = {NULL};

__attribute__((used)) const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)no_callbacks,
};
