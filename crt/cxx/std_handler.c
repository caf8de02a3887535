/* std::set_new_handler, std::get_new_handler and std::nothrow. */
#include "cxx/std_handler.h"

#include "api/new_handler.h"

#include <stdatomic.h>

const char std_nothrow = 0;

static _Atomic(std_handler_fn) std_handler;

/* A standard handler gives up by throwing, so returning asks for another attempt. */
static int run_std_handler(size_t size)
{
    (void)size;
    std_handler_fn handler = atomic_load(&std_handler);
    if (handler != NULL)
        handler();
    return handler != NULL;
}

std_handler_fn std_get_new_handler(void)
{
    return atomic_load(&std_handler);
}

std_handler_fn std_set_new_handler(std_handler_fn handler)
{
    std_handler_fn previous = atomic_exchange(&std_handler, handler);
    /* Whichever of two racing calls finishes last leaves the two handlers in agreement. */
    std_handler_fn current;
    do {
        current = atomic_load(&std_handler);
        crt_set_new_handler(current != NULL ? run_std_handler : NULL);
    } while (atomic_load(&std_handler) != current);
    return previous;
}
