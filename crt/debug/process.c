#include "debug/process.h"

#include <windows.h>

#include "debug/file_names.h"
#include "debug/observer.h"
#include "debug/roster.h"
#include "debug/settings.h"

void debug_start(void)
{
    file_names_outlive_modules();
}

void debug_stop(void)
{
    if (flag_is_set(_CRTDBG_LEAK_CHECK_DF))
        _CrtDumpMemoryLeaks();
}

static bool is_nameless_malloc(const struct debug_block *block)
{
    return block_is_sealed(block) && block->family == FAMILY_MALLOC && block->header.type == USE_NORMAL &&
           !block->header.file;
}

void crtheap_debug_adopt_startup(const void *module, void (*libraries)(void), void (*libraries_end)(void))
{
    static atomic_flag adopted = ATOMIC_FLAG_INIT;
    if (module != GetModuleHandleW(NULL) || atomic_flag_test_and_set(&adopted))
        return;
    /* An observer judges by reachability, and must see what a library makes for the program. */
    if (!debug_observer && (uintptr_t)libraries < (uintptr_t)libraries_end) {
        settings.libraries = (uintptr_t)libraries;
        settings.libraries_size = (uintptr_t)libraries_end - (uintptr_t)libraries;
    }
    const struct block_list *list = roster_open();
    for (struct debug_block *block = NULL; (block = list_next(list, block));)
        if (is_nameless_malloc(block))
            block->header.type = USE_CRT;
    roster_close();
}
