#include "fake_os.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/os.h"

void *__real_os_reserve(size_t size);
void *__real_os_reserve_lasting(size_t size);
void __real_os_release(void *start, size_t size);
bool __real_os_commit(void *start, size_t size);
bool __real_os_decommit(void *start, size_t size);

struct reservation {
    struct reservation *next;
    char *start;
    size_t size;
    bool committed[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct reservation *reservations;
static size_t reserved_bytes;
static size_t address_space = SIZE_MAX;
static size_t commit_max = SIZE_MAX;
static size_t calls;
static size_t failing_call;
static enum os_failure failure_kind;
static _Atomic size_t committed_bytes;
static _Atomic uint32_t now = UINT32_MAX - 2000; /* so that every test sees the clock wrap */

void fake_os_fail(size_t nth, enum os_failure failure)
{
    calls = 0;
    failing_call = nth;
    failure_kind = failure;
}

size_t fake_os_calls(void)
{
    return calls;
}

void fake_os_limit_address_space(size_t bytes)
{
    address_space = bytes;
}

void fake_os_limit_one_commit(size_t bytes)
{
    commit_max = bytes;
}

size_t fake_os_reserved_bytes(void)
{
    return reserved_bytes;
}

size_t fake_os_committed_bytes(void)
{
    return committed_bytes;
}

void fake_os_advance_clock(uint32_t milliseconds)
{
    atomic_fetch_add_explicit(&now, milliseconds, memory_order_relaxed);
}

uint32_t __wrap_os_milliseconds(void)
{
    return atomic_load_explicit(&now, memory_order_relaxed);
}

static void require(bool condition, const char *rule)
{
    if (!condition) {
        fprintf(stderr, "the engine broke a rule of the OS: %s\n", rule);
        abort();
    }
}

static bool call_fails(void)
{
    calls++;
    return failing_call && (failure_kind == FAIL_ONCE ? calls == failing_call : calls >= failing_call);
}

static void *reserve(void *(*real)(size_t), size_t size)
{
    require(size && size % OS_GRANULE == 0, "a reservation is whole granules");
    pthread_mutex_lock(&lock);
    char *start = call_fails() || size > address_space - reserved_bytes ? NULL : real(size);
    if (start) {
        struct reservation *added = calloc(1, sizeof *added + size / OS_PAGE);
        added->next = reservations;
        added->start = start;
        added->size = size;
        reservations = added;
        reserved_bytes += size;
    }
    pthread_mutex_unlock(&lock);
    return start;
}

void *__wrap_os_reserve(size_t size)
{
    return reserve(__real_os_reserve, size);
}

void *__wrap_os_reserve_lasting(size_t size)
{
    return reserve(__real_os_reserve_lasting, size);
}

static struct reservation **holder_of(const char *start, size_t size)
{
    struct reservation **link = &reservations;
    while (*link && (uintptr_t)start - (uintptr_t)(*link)->start >= (*link)->size)
        link = &(*link)->next;
    require(*link && size && size <= (size_t)((*link)->start + (*link)->size - start),
            "pages lie in one reservation");
    require((uintptr_t)start % OS_PAGE == 0 && size % OS_PAGE == 0, "pages are whole");
    return link;
}

static void mark(struct reservation *holder, const char *start, size_t size, bool committed)
{
    bool *pages = holder->committed + (start - holder->start) / OS_PAGE;
    size_t changed = 0;
    for (size_t page = 0; page < size / OS_PAGE; page++) {
        changed += pages[page] != committed;
        pages[page] = committed;
    }
    committed_bytes += committed ? changed * OS_PAGE : 0 - changed * OS_PAGE;
}

void __wrap_os_release(void *start, size_t size)
{
    pthread_mutex_lock(&lock);
    struct reservation **link = holder_of(start, size);
    struct reservation *holder = *link;
    require(holder->start == start && holder->size == size, "a reservation is released whole");
    mark(holder, start, size, false);
    reserved_bytes -= size;
    *link = holder->next;
    free(holder);
    __real_os_release(start, size);
    pthread_mutex_unlock(&lock);
}

static bool change(bool (*real)(void *, size_t), void *start, size_t size, bool committed)
{
    pthread_mutex_lock(&lock);
    struct reservation *holder = *holder_of(start, size);
    bool done = !call_fails() && real(start, size);
    if (done)
        mark(holder, start, size, committed);
    pthread_mutex_unlock(&lock);
    return done;
}

bool __wrap_os_commit(void *start, size_t size)
{
    return size <= commit_max && change(__real_os_commit, start, size, true);
}

bool __wrap_os_decommit(void *start, size_t size)
{
    return change(__real_os_decommit, start, size, false);
}
