#include "check/pages.h"

#include "base/attributes.h"
#include "base/bits.h"
#include "os/os.h"

static uintptr_t seal_for(const void *lowest)
{
    const uintptr_t arbitrary = (uintptr_t)0xC3A5C85C97CB3127U;
    return (uintptr_t)lowest ^ arbitrary;
}

static size_t reservation_size(size_t size)
{
    return align_up(CACHE_LINE + size, OS_GRANULE);
}

void *pages_alloc(size_t size)
{
    char *start = size < PTRDIFF_MAX ? os_reserve(reservation_size(size)) : NULL;
    if (start == NULL)
        return NULL;
    if (!os_commit(start, align_up(CACHE_LINE + size, OS_PAGE))) {
        os_release(start, reservation_size(size));
        return NULL;
    }
    pages_sign(start, NULL);
    return start + CACHE_LINE;
}

void pages_free(void *memory, size_t size)
{
    if (memory != NULL)
        os_release((char *)memory - CACHE_LINE, reservation_size(size));
}

void pages_sign(void *lowest, const void *companion)
{
    *(struct pages_sign *)lowest = (struct pages_sign){.seal = seal_for(lowest), .companion = companion};
}

const struct pages_sign *pages_sign_at(const void *lowest)
{
    const struct pages_sign *sign = lowest;
    return sign->seal == seal_for(lowest) ? sign : NULL;
}
