#include "check/trace.h"

#include "base/attributes.h"
#include "check/findings.h"
#include "check/images.h"
#include "check/stacks.h"
#include "check/unwind.h"

size_t trace_depth;

static COLD const void *first_foreign_caller(void)
{
    const struct image *self = images_find((uintptr_t)&trace_depth);
    void *callers[UNWIND_MAX_SKIPPED];
    size_t count = RtlCaptureStackBackTrace(0, COUNT_OF(callers), callers, NULL);
    for (size_t i = 0; i < count; i++)
        if (images_find((uintptr_t)callers[i]) != self)
            return callers[i];
    return NULL;
}

uint32_t trace_from_caller(const void *caller)
{
    caller = likely(caller != NULL) ? caller : first_foreign_caller();
    if (caller == NULL)
        return 0;
    uintptr_t addresses[FINDINGS_MAX_FRAMES];
    return stacks_intern(addresses, unwind_from_caller(caller, addresses, trace_depth), false);
}

uint32_t trace_from_context(const CONTEXT *context)
{
    uintptr_t addresses[FINDINGS_MAX_FRAMES];
    return stacks_intern(addresses, unwind_from_context(context, addresses, trace_depth), true);
}
