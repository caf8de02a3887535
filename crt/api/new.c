/* The part of operator new that needs no C++. */
#include "api/contract.h"

#include "api/aligned.h"
#include "api/failure.h"
#include "api/padded.h"

/* What the malloc or _aligned_malloc beneath Microsoft's operator would be asked for. */
static size_t total_for(size_t size, size_t alignment, const struct call *call)
{
    const struct block_request request = {.size = size, .alignment = alignment};
    return family_is_aligned(call->family) ? padded_total(&request) : size;
}

void *api_try_new(size_t size, size_t alignment, const struct call *call)
{
    if (total_for(size, alignment, call) > BLOCK_MAX_SIZE)
        return NULL;
    if (!family_is_aligned(call->family))
        return blocks_allocate(&(struct block_request){.size = size}, call);
    if (!is_power_of_two(alignment))
        return fail_invalid(call);
    return aligned_allocate_once(&(struct block_request){.size = size, .alignment = alignment}, call);
}

void *api_new(size_t size, size_t alignment, const struct call *call)
{
    for (;;) {
        void *block = api_try_new(size, alignment, call);
        if (block != NULL)
            return block;
        /* Microsoft's operator sits on malloc, so in new mode 1 a handler that declines is asked twice. */
        size_t total = total_for(size, alignment, call);
        bool retry = total <= BLOCK_MAX_SIZE && mode_wants_retry(total, call);
        if (!retry && !api_call_new_handler(size, call->caller))
            return fail_no_memory(call);
    }
}
