/* The check of the whole heap that the flags ask for on every call, or on every so many. */
#pragma once

#include "base/attributes.h"
#include "debug/settings.h"

void verify_automatically(int flags);
void verify_restart_count(void);

ALWAYS_INLINE void verify_if_due(void)
{
    int flags = load_relaxed(&settings.flags);
    if (unlikely((flags & _CRTDBG_CHECK_ALWAYS_DF) || check_frequency(flags)))
        verify_automatically(flags);
}
