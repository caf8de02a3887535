#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <windows.h>

static bool leak_at_exit;
static void *encoded;

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the leaks under test */

__declspec(dllexport) void plugin_leak(void)
{
    *(volatile char *)malloc(111) = 0; /* @in_plugin */
}

__declspec(dllexport) void plugin_leak_at_exit(void)
{
    leak_at_exit = true;
}

/* No scan can see this pointer, but the block is freed in the end. */
__declspec(dllexport) void plugin_hold_until_exit(void)
{
    encoded = EncodePointer(malloc(1));
}

__attribute__((destructor)) static void at_unload(void)
{
    if (leak_at_exit)
        *(volatile char *)malloc(112) = 0; /* @in_destructor */
    if (encoded != NULL)
        free(DecodePointer(encoded));
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
