/* A DLL that makes a call on the test's behalf, so that the call comes from a module with another runtime. */
#include <stddef.h>

__declspec(dllexport) void *relay(void *(*function)(void *block, size_t size), size_t size)
{
    /* Volatile, or this would be a jump, and the call the test's own. */
    void *volatile result = function(NULL, size);
    return result;
}
