/* Visual Studio's own recipe for finding leaks, unchanged. */
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#include <stdlib.h>

int main(void)
{
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
    return malloc(100) ? EXIT_SUCCESS : EXIT_FAILURE; /* NOLINT(clang-analyzer-unix.Malloc): the leak */
}
