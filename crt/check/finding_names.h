/* What reports call each kind of finding. */
#pragma once

#include "check/findings.h"

static inline const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[] = {
        [FINDING_DIRECT_LEAK] = "direct leak",
        [FINDING_INDIRECT_LEAK] = "indirect leak",
        [FINDING_REACHABLE] = "still reachable",
        [FINDING_OVERRUN] = "overrun",
        [FINDING_UNDERRUN] = "underrun",
        [FINDING_USE_AFTER_FREE] = "use after free",
        [FINDING_DOUBLE_FREE] = "double free",
        [FINDING_INVALID_FREE] = "invalid free",
        [FINDING_MISMATCHED_FREE] = "mismatched release",
        [FINDING_WRONG_SIZE] = "wrong size in delete",
        [FINDING_CRASH] = "crash",
        [FINDING_ABORT] = "abort",
        [FINDING_FAILED_ON_PURPOSE] = "allocation failed on purpose",
        [FINDING_DAMAGED_HEADER] = "damaged block header",
        [FINDING_WRONG_TYPE] = "wrong block type",
    };
    return names[kind];
}
