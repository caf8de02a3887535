#include "cxx/operators.h"

#include "api/contract.h"
#include "cxx/catch.h"
#include "cxx/throw.h"

#include <stdint.h>

struct new_request {
    size_t size, alignment;
    const struct call *call;
};

void *cxx_new(size_t size, size_t alignment, const struct call *call)
{
    void *block = api_new(size, alignment, call);
    if (block != NULL)
        return block;
    /* Compilers ask for SIZE_MAX when an array's length overflows. */
    if (size == SIZE_MAX)
        cxx_throw_bad_array_new_length();
    cxx_throw_bad_alloc();
}

static void *run_request(const void *context)
{
    const struct new_request *request = context;
    return api_new(request->size, request->alignment, request->call);
}

void *cxx_new_nothrow(size_t size, size_t alignment, const struct call *call)
{
    return cxx_catch_all(run_request, &(struct new_request){size, alignment, call});
}

void cxx_delete(void *block, const struct call *call)
{
    if (family_is_aligned(call->family))
        api_aligned_free(block, call);
    else
        api_free(block, call);
}
