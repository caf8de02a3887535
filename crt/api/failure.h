/* How a request fails: the new handler first, then errno. Private to crt/api. */
#pragma once

#include "api/call.h"
#include "api/host.h"
#include "api/new_handler.h"
#include "base/bits.h"

static inline void *fail_no_memory(const struct call *call)
{
    host_set_errno(HOST_ENOMEM, call->caller);
    return NULL;
}

static inline void *fail_invalid(const struct call *call)
{
    host_invalid_parameter(call->caller);
    return NULL;
}

static inline bool handler_wants_retry(size_t total, const struct call *call)
{
    return api_call_new_handler(max_size(total, 1), call->caller);
}

/* After a failed attempt by the malloc family, which uses the handler only in new mode 1. */
static inline bool mode_wants_retry(size_t total, const struct call *call)
{
    return crt_query_new_mode() != 0 && handler_wants_retry(total, call);
}
