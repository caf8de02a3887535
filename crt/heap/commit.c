#include "heap/commit.h"

#include "base/atomics.h"
#include "os/os.h"

static _Atomic size_t total;
static _Atomic size_t peak;

void commit_count(size_t changed)
{
    raise_to(&peak, atomic_fetch_add(&total, changed) + changed);
}

bool commit_pages(void *start, size_t size, size_t changed)
{
    if (!os_commit(start, size))
        return false;
    commit_count(changed);
    return true;
}

bool decommit_pages(void *start, size_t size, size_t changed)
{
    if (!os_decommit(start, size))
        return false;
    atomic_fetch_sub(&total, changed);
    return true;
}

void *commit_lasting(size_t reserved, size_t committed)
{
    void *start = os_reserve_lasting(reserved);
    if (start && committed && !commit_pages(start, committed, committed)) {
        os_release(start, reserved);
        return NULL;
    }
    return start;
}

void *commit_once(_Atomic(void *) *link, size_t reserved, size_t committed)
{
    void *existing = load_acquire(link);
    if (existing)
        return existing;
    void *fresh = commit_lasting(reserved, committed);
    if (!fresh || atomic_compare_exchange_strong(link, &existing, fresh))
        return fresh;
    commit_release(fresh, reserved, committed);
    return existing;
}

void commit_release(void *reservation, size_t reserved, size_t committed)
{
    os_release(reservation, reserved);
    atomic_fetch_sub(&total, committed);
}

size_t commit_total(void)
{
    return load_relaxed(&total);
}

size_t commit_peak(void)
{
    return load_relaxed(&peak);
}
