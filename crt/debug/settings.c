#include "debug/settings.h"

#include <stdint.h>

#include "api/call.h"
#include "api/host.h"
#include "debug/verify.h"

enum {
    KNOWN_FLAGS = _CRTDBG_ALLOC_MEM_DF | _CRTDBG_DELAY_FREE_MEM_DF | _CRTDBG_CHECK_ALWAYS_DF |
                  _CRTDBG_RESERVED_DF | _CRTDBG_CHECK_CRT_DF | _CRTDBG_LEAK_CHECK_DF
};

struct settings settings = {.flags = _CRTDBG_ALLOC_MEM_DF, .break_request = -1, .fill_threshold = SIZE_MAX};

int *__p__crtDbgFlag(void)
{
    return (int *)&settings.flags;
}

long *__p__crtBreakAlloc(void)
{
    return (long *)&settings.break_request;
}

int _CrtSetDbgFlag(int flags)
{
    if (flags == _CRTDBG_REPORT_FLAG)
        return settings.flags;
    if ((uint16_t)flags & ~KNOWN_FLAGS) {
        host_invalid_parameter(CALLER());
        return settings.flags;
    }
    verify_restart_count();
    return atomic_exchange(&settings.flags, flags);
}

long _CrtSetBreakAlloc(long request)
{
    return atomic_exchange(&settings.break_request, request);
}

_CRT_ALLOC_HOOK _CrtSetAllocHook(_CRT_ALLOC_HOOK hook)
{
    return atomic_exchange(&settings.alloc_hook, hook);
}

_CRT_ALLOC_HOOK _CrtGetAllocHook(void)
{
    return settings.alloc_hook;
}

_CRT_DUMP_CLIENT _CrtSetDumpClient(_CRT_DUMP_CLIENT hook)
{
    return atomic_exchange(&settings.dump_client, hook);
}

_CRT_DUMP_CLIENT _CrtGetDumpClient(void)
{
    return settings.dump_client;
}

size_t _CrtSetDebugFillThreshold(size_t threshold)
{
    return atomic_exchange(&settings.fill_threshold, threshold);
}

size_t _CrtGetDebugFillThreshold(void)
{
    return settings.fill_threshold;
}
