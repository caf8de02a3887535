#include "redirect/imports.h"

#include <windows.h>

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

static bool open_page_of(struct open_page *page, const void *address)
{
    void *start = (void *)align_down((uintptr_t)address, OS_PAGE);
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

/* lld can misalign an x64 table, so a slot may straddle two cache lines, or two pages. A locked exchange
 * writes both halves as one, which a plain store does not. */
static void store(struct open_page *page, void **slot, const void *value)
{
    struct open_page next = {0};
    char *last_byte = (char *)(slot + 1) - 1;
    bool is_in_one_page = (uintptr_t)slot / OS_PAGE == (uintptr_t)last_byte / OS_PAGE;
    if (open_page_of(page, slot) && (is_in_one_page || open_page_of(&next, last_byte)))
        (void)__atomic_exchange_n((const void **)slot, value, __ATOMIC_SEQ_CST);
    close_page(&next);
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
