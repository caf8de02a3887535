#include <crtheap.h>

#include <crtdbg.h>

int use_headers(const void *block)
{
    _ASSERTE(block);
    return crtheap_owns(block) + _CrtCheckMemory();
}
