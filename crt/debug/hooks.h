/* The program's say in each allocation: its break request, its allocation hook, and its choice of type. */
#pragma once

#include "base/attributes.h"
#include "debug/describe.h"
#include "debug/settings.h"

void hooks_break(uint32_t request);

/* Runs the allocation hook, and reports a refusal. */
bool hooks_ask(int operation, const struct block_facts *facts);
bool hooks_ask_to_free(const struct debug_block *block);

/* Reports a type that no block may have. */
bool hooks_accept_type(int type);

ALWAYS_INLINE void hooks_break_if_asked(uint32_t request)
{
    long wanted = load_relaxed(&settings.break_request);
    if (unlikely((uint32_t)wanted == request) && wanted > 0)
        hooks_break(request);
}

/* A macro, so that the facts are gathered only when there is a hook. */
#define hooks_allow(operation, ...) \
    (likely(!load_relaxed(&settings.alloc_hook)) || hooks_ask(operation, __VA_ARGS__))

ALWAYS_INLINE bool hooks_allow_free(const struct debug_block *block)
{
    return likely(!load_relaxed(&settings.alloc_hook)) || hooks_ask_to_free(block);
}
