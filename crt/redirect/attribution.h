/* Tells the debug heap whose a block is, when the request reaches it from inside a runtime.
 *
 * The runtime's functions that hand a block to their caller (_strdup, _aligned_malloc and the like) are
 * wrapped, and note that caller for as long as they run. Whatever else a runtime allocates is its own: a
 * _CRT_BLOCK. The release heap keeps no such record, so there all of this is nothing. */
#pragma once

#include "api/call.h"
#include "redirect/runtime.h"

#ifdef CRTHEAP_CHECKED

/* Looks up the functions to wrap. The loader is held. */
void attribution_prepare(const struct runtime *runtime);

/* The wrapper for one of the runtime's exports, or NULL. */
const void *attribution_wrapper(const struct runtime *runtime, const void *address);

/* Until it is called again, what this thread asks of a runtime is on behalf of `caller`. Returns the previous
 * one. */
const void *attribute_to(const void *caller);

/* The record for a request that the runtime makes, from the address `inside` it. */
struct call attributed_call(const void *inside);

/* Brackets a call that repeats, through the runtime, a request that has just failed. The first attempt then
 * fails without asking the heap, which may have been told to fail only once. */
void attribution_repeat_failure(bool repeating);
bool attribution_has_failed_already(void);

#else

static inline void attribution_prepare(const struct runtime *runtime)
{
    (void)runtime;
}

static inline const void *attribution_wrapper(const struct runtime *runtime, const void *address)
{
    (void)runtime;
    (void)address;
    return NULL;
}

static inline const void *attribute_to(const void *caller)
{
    return caller;
}

static inline struct call attributed_call(const void *inside)
{
    return call_from(inside, FAMILY_ANY);
}

static inline void attribution_repeat_failure(bool repeating)
{
    (void)repeating;
}

static inline bool attribution_has_failed_already(void)
{
    return false;
}

#endif
