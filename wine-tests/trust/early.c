/* Imports the companion ahead of a heap DLL, so that the companion allocates before that DLL has started. */
#include "companion.h"

#include <crtheap.h>

__declspec(dllimport) size_t _msize(void *block);
__declspec(dllimport) void free(void *block);
__declspec(dllimport) void __stdcall ExitProcess(unsigned code);

enum { SUCCESS = 42 };

void start(void)
{
    void *block = companion_first_block();
    int sound = crtheap_owns(block) && _msize(block) == 100;
    free(block);
    ExitProcess(sound ? SUCCESS : 1);
}
