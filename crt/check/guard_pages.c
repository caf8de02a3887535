/* A guarded block is one engine block of whole pages:
 *
 *     after, exact:  | ... record data | guard page |
 *     before:        | ... record | guard page | data ... | guard page |
 */
#include "check/guard_pages.h"

#include <windows.h>

#include "base/atomics.h"
#include "base/bits.h"
#include "check/wine.h"
#include "os/os.h"

/* Under Wine each guard page splits a Linux mapping, of which a process may have 65,530. On x86 the same
 * number keeps most of the address space for the program. */
enum { SCARCE_GUARDS = 24000, AMPLE_GUARDS = 1 << 20 };

static enum guard_pages_mode guard_mode;
static atomic_int blocks_left;
static _Atomic uint32_t refusals;

void guard_pages_start(enum guard_pages_mode mode)
{
    guard_mode = mode;
    int guards = sizeof(void *) == sizeof(uint32_t) || running_on_wine() ? SCARCE_GUARDS : AMPLE_GUARDS;
    store_relaxed(&blocks_left, mode == GUARD_PAGES_BEFORE ? guards / 2 : guards);
}

static bool protect(void *start, size_t size, DWORD protection)
{
    DWORD last_error = GetLastError();
    DWORD old;
    bool done = VirtualProtect(start, size, protection, &old);
    SetLastError(last_error);
    return done;
}

/* The length of the pages below the last guard page, and where in them the data starts. */
struct plan {
    size_t length;
    size_t data;
    bool apart;
};

static struct plan plan_for(size_t size, size_t alignment, size_t offset)
{
    const size_t record_and_guard = 2 * (size_t)OS_PAGE;
    if (guard_mode == GUARD_PAGES_BEFORE && offset % alignment == 0)
        return (struct plan){record_and_guard + align_up(size + GUARD_LENGTH, OS_PAGE), record_and_guard,
                             true};
    if (guard_mode == GUARD_PAGES_EXACT && alignment == HEAP_ALIGNMENT && offset == 0)
        alignment = 1;
    size_t length = align_up(sizeof(struct debug_block) + 2 * sizeof(void *) + alignment + size, OS_PAGE);
    return (struct plan){length, align_down(length - size + offset, alignment) - offset, false};
}

static bool try_to_place(struct plan plan, struct debug_placement *placement)
{
    char *memory = heap_alloc_aligned(plan.length + OS_PAGE, OS_PAGE);
    if (memory == NULL)
        return false;
    if (protect(memory + plan.length, OS_PAGE, PAGE_NOACCESS) &&
        (!plan.apart || protect(memory + OS_PAGE, OS_PAGE, PAGE_NOACCESS))) {
        *placement =
            (struct debug_placement){.memory = memory, .data = memory + plan.data, .apart = plan.apart};
        return true;
    }
    if (protect(memory, plan.length + OS_PAGE, PAGE_READWRITE))
        heap_free(memory);
    return false;
}

bool guard_pages_place(size_t size, size_t alignment, size_t offset, struct debug_placement *placement)
{
    if (size > PTRDIFF_MAX)
        return false;
    if (atomic_fetch_sub(&blocks_left, 1) > 0 && alignment <= OS_PAGE &&
        try_to_place(plan_for(size, alignment, offset), placement))
        return true;
    atomic_fetch_add(&blocks_left, 1);
    atomic_fetch_add(&refusals, 1);
    return false;
}

bool guard_pages_is_hidden(const void *memory)
{
    MEMORY_BASIC_INFORMATION region;
    return (uintptr_t)memory % OS_PAGE == 0 && VirtualQuery(memory, &region, sizeof region) != 0 &&
           region.Protect == PAGE_NOACCESS;
}

size_t guard_pages_hide(struct debug_block *block)
{
    struct heap_block memory;
    heap_find(block, &memory);
    protect(memory.start, memory.size, PAGE_NOACCESS);
    return memory.size;
}

struct debug_block *guard_pages_reveal(const void *address)
{
    struct heap_block memory;
    if (guard_mode == GUARD_PAGES_OFF || !heap_find(address, &memory) || memory.size % OS_PAGE != 0 ||
        !guard_pages_is_hidden((char *)memory.start + memory.size - OS_PAGE) ||
        !protect(memory.start, memory.size, PAGE_READWRITE))
        return NULL;
    return block_place_in(memory);
}

bool guard_pages_retire(struct debug_block *block)
{
    if (guard_pages_reveal(block) == NULL)
        return false;
    atomic_fetch_add(&blocks_left, 1);
    return true;
}

void guard_pages_settle(struct heap_block memory)
{
    bool whole_pages = ((uintptr_t)memory.start | memory.size) % OS_PAGE == 0;
    if (guard_mode != GUARD_PAGES_OFF && whole_pages && !guard_pages_is_hidden(memory.start))
        protect(memory.start, memory.size, PAGE_READWRITE);
}

uint32_t guard_pages_refusals(void)
{
    return load_relaxed(&refusals);
}
