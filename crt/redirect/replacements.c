#include "redirect/replacements.h"

#include "redirect/children.h"
#include "redirect/guard_layer.h"
#include "redirect/lookup.h"
#include "redirect/settings.h"

static const void *const replacements[SYSTEM_OTHER + 1] = {
    [SYSTEM_HEAP_FREE] = guard_heap_free,
    [SYSTEM_HEAP_REALLOC] = guard_heap_realloc,
    [SYSTEM_HEAP_SIZE] = guard_heap_size,
    [SYSTEM_HEAP_VALIDATE] = guard_heap_validate,
    [SYSTEM_LOCAL_FREE] = guard_local_free,
    [SYSTEM_GLOBAL_FREE] = guard_global_free,
    [SYSTEM_GET_PROC_ADDRESS] = lookup_get_proc_address,
    [SYSTEM_RESOLVE_DELAY_LOAD] = lookup_resolve_delay_load,
    [SYSTEM_CREATE_PROCESS_A] = children_create_a,
    [SYSTEM_CREATE_PROCESS_W] = children_create_w,
    [SYSTEM_CREATE_PROCESS_AS_USER_A] = children_create_as_user_a,
    [SYSTEM_CREATE_PROCESS_AS_USER_W] = children_create_as_user_w,
};

static bool creates_process(enum system_function function)
{
    return function >= SYSTEM_CREATE_PROCESS_A && function <= SYSTEM_CREATE_PROCESS_AS_USER_W;
}

const void *common_replacement(enum system_function function)
{
    return creates_process(function) && !redirect_settings.children ? NULL : replacements[function];
}

const void *system_module_replacement(const void *module, enum system_function function)
{
    if (system_receives_blocks(function))
        return redirect_settings.no_system_guard ? NULL : replacements[function];
    /* Our replacements call kernel32, which would call them back. */
    return creates_process(function) && !system_is_kernel(module) ? common_replacement(function) : NULL;
}
