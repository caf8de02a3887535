/* An MSVC-ABI program that knows nothing of crtheap, but for checking on it: exits with 42 if its block is
 * ours. */
#include "redirect/kernel32.h"

IMPORT void *malloc(size_t size);

void start(void)
{
    int (*owns)(const void *) = GetProcAddress(GetModuleHandleA("crtheap.dll"), "crtheap_owns");
    ExitProcess(owns != NULL && owns(malloc(10)) ? 42 : 1);
}
