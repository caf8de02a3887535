#include "redirect/imports.h"

#include <windows.h>

#include "base/attributes.h"
#include "base/bits.h"
#include "os/os.h"

enum {
    PAGES_WRITABLE = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY,
    PAGES_EXECUTABLE = PAGE_EXECUTE | PAGE_EXECUTE_READ,
};

/* The page being written. Slots come in runs, and changing the protection costs far more than a store. */
struct open_page {
    void *start;
    DWORD protection; /* to restore, or 0 if the page was writable already */
};

static DWORD protection_of(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) != 0 ? region.Protect : PAGE_NOACCESS;
}

static void close_page(struct open_page *page)
{
    DWORD previous;
    if (page->protection != 0)
        VirtualProtect(page->start, OS_PAGE, page->protection, &previous);
    *page = (struct open_page){0};
}

static bool open_page_of(struct open_page *page, void **slot)
{
    void *start = (void *)align_down((uintptr_t)slot, OS_PAGE);
    if (start == page->start)
        return true;
    close_page(page);

    /* Old linkers put the table among the code, which other threads may be running. */
    DWORD protection = protection_of(start);
    DWORD writable = (protection & PAGES_EXECUTABLE) != 0 ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE;
    DWORD previous = 0;
    if ((protection & PAGES_WRITABLE) == 0 && !VirtualProtect(start, OS_PAGE, writable, &previous))
        return false;
    *page = (struct open_page){.start = start, .protection = previous};
    return true;
}

static bool writes_split_slots;

void imports_write_split_slots(void)
{
    writes_split_slots = true;
}

/* The slot may straddle two pages as well. */
static bool store_split(struct open_page *page, void **slot, const void *value)
{
    struct open_page next = {0};
    bool writable = open_page_of(page, slot) && open_page_of(&next, slot + 1);
    if (writable)
        __builtin_memcpy((void *)slot, (const void *)&value, sizeof value);
    close_page(&next);
    return writable;
}

static bool store(struct open_page *page, void **slot, const void *value)
{
    /* A caller could see a slot that straddles two cache lines half written. */
    if ((uintptr_t)slot % CACHE_LINE > CACHE_LINE - sizeof *slot)
        return writes_split_slots && store_split(page, slot, value);
    if (!open_page_of(page, slot))
        return false;
    __atomic_store_n((const void **)slot, value, __ATOMIC_RELEASE);
    return true;
}

bool import_write(void **slot, const void *value)
{
    struct open_page page = {0};
    bool stored = store(&page, slot, value);
    close_page(&page);
    return stored;
}

static void replace_in_table(const pe_image *module, pe_import_kind kind, import_chooser *choose,
                             void *context)
{
    struct open_page page = {0};
    pe_import_walk walk;
    pe_walk_imports(&walk, module, kind);
    while (pe_next_dll(&walk)) {
        while (pe_next_symbol(&walk)) {
            void **slot = pe_slot(&walk);
            const void *replacement = choose(*slot, walk.name, context);
            if (replacement == NULL)
                continue;
            /* Only the loader may change the protection of a protected delay-load table. */
            if (kind == PE_IMPORTS_STATIC || (protection_of(slot) & PAGES_WRITABLE) != 0)
                store(&page, slot, replacement);
        }
    }
    close_page(&page);
}

void imports_replace(const pe_image *module, import_chooser *choose, void *context)
{
    replace_in_table(module, PE_IMPORTS_STATIC, choose, context);
    replace_in_table(module, PE_IMPORTS_DELAYED, choose, context);
}
