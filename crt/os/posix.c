/* For the native tests, sanitizers and fuzzers. Uncommitted pages fault, as they do on Windows. */
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/bits.h"

static char *map_inaccessible(void *start, size_t size, int flags)
{
    int saved = errno;
    void *result = mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    errno = saved;
    return result == MAP_FAILED ? NULL : result;
}

void *os_reserve(size_t size)
{
    char *padded = size <= SIZE_MAX - OS_GRANULE ? map_inaccessible(NULL, size + OS_GRANULE, 0) : NULL;
    if (!padded)
        return NULL;
    size_t before = align_up((uintptr_t)padded, OS_GRANULE) - (uintptr_t)padded;
    if (before)
        munmap(padded, before);
    munmap(padded + before + size, OS_GRANULE - before);
    return padded + before;
}

void *os_reserve_lasting(size_t size)
{
    return os_reserve(size);
}

void os_release(void *reservation, size_t size)
{
    munmap(reservation, size);
}

bool os_commit(void *start, size_t size)
{
    int saved = errno;
    bool done = mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
    errno = saved;
    return done;
}

bool os_decommit(void *start, size_t size)
{
    return map_inaccessible(start, size, MAP_FIXED) != NULL;
}

uint32_t os_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (uint32_t)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

void os_write_error(const char *bytes, size_t length)
{
    int saved = errno;
    if (write(STDERR_FILENO, bytes, length) < 0)
        errno = saved;
}

_Noreturn void os_stop_on_corruption(void)
{
    abort();
}
