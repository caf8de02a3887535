#include "check/hooks.h"

#include <string.h>
#include <windows.h>

#include "check/crash.h"
#include "check/ending.h"
#include "check/teb.h"
#include "host/modules.h"
#include "pe/exports.h"
#include "pe/locate.h"
#include "redirect/imports.h"

/* That of the program's runtime. A call to another runtime's is seen only when it reaches ExitProcess. */
static void (*real_exit)(int code);

/* Reached from exit_entry.c, with the program's arguments and return address. Neither returns, so the
 * calling convention does not matter. */
void on_exit(int code);
void on_exit_process(UINT code);

void on_exit(int code)
{
    real_exit(code);
}

static bool is_callers_frame(const struct exit_entry *entry)
{
    const void *stack_pointer = entry->stack_pointer;
    return stack_pointer >= __builtin_frame_address(0) && stack_pointer < current_tib()->StackBase;
}

/* When the runtime got here from exit, its frames lie where main's were, and hold nothing of the program's.
 */
void on_exit_process(UINT code)
{
    struct exit_entry entry = entry_to_exit;
    const void *caller = host_module_at(__builtin_return_address(0));
    if (!is_callers_frame(&entry) || caller == NULL || host_runtime_kind(caller) == NULL)
        entry = entry_to_exit_process;
    if (!is_callers_frame(&entry))
        entry.stack_pointer = __builtin_frame_address(0);
    ending_begin(&entry);
    ExitProcess(code);
}

static bool is_programs_exit(const void *function)
{
    const void *runtime = host_runtime_of(GetModuleHandleW(NULL));
    if (runtime == NULL || host_module_at(function) != runtime)
        return false;
    real_exit = (void (*)(int))function;
    return true;
}

static const void *choose_hook(const void *function, const char *name, void *context)
{
    (void)context;
    if (name == NULL)
        return NULL;
    if (strcmp(name, "ExitProcess") == 0)
        return (const void *)enter_exit_process;
    if (strcmp(name, "SetUnhandledExceptionFilter") == 0)
        return (const void *)crash_set_filter;
    return strcmp(name, "exit") == 0 && is_programs_exit(function) ? (const void *)enter_exit : NULL;
}

/* kernel32 passes some calls on to kernelbase through its imports, and our own calls must get through. */
static bool is_left_alone(const pe_image *image)
{
    const char *name = pe_exported_dll_name(image);
    return image->bytes == pe_this_module() || (name != NULL && pe_names_dll(name, "kernel32.dll"));
}

void hooks_install(const void *module)
{
    pe_image image;
    if (pe_open_module(&image, module) == PE_OK && !is_left_alone(&image))
        imports_replace(&image, choose_hook, NULL);
}
