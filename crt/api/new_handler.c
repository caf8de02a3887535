#include "api/new_handler.h"

#include "api/call.h"
#include "api/host.h"

#include <stdatomic.h>

static _Atomic(new_handler_fn) installed_handler;
static atomic_int new_mode;

bool api_call_new_handler(size_t size, const void *caller)
{
    new_handler_fn handler = crt_query_new_handler();
    return handler != NULL ? handler(size) != 0 : host_call_new_handler(size, caller);
}

new_handler_fn crt_set_new_handler(new_handler_fn handler)
{
    return atomic_exchange(&installed_handler, handler);
}

new_handler_fn crt_clear_new_handler(void)
{
    return crt_set_new_handler(NULL);
}

new_handler_fn crt_query_new_handler(void)
{
    return atomic_load(&installed_handler);
}

int crt_set_new_mode(int mode)
{
    if (mode != 0 && mode != 1) {
        host_invalid_parameter(CALLER());
        return -1;
    }
    return atomic_exchange(&new_mode, mode);
}

int crt_query_new_mode(void)
{
    return atomic_load(&new_mode);
}

int crt_callnewh(size_t size)
{
    return api_call_new_handler(size, CALLER());
}
