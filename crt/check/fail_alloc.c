#include "check/fail_alloc.h"

#include <windows.h>

#include "base/atomics.h"
#include "base/attributes.h"
#include "check/output.h"
#include "check/trace.h"
#include "host/modules.h"
#include "pe/imports.h"
#include "redirect/system.h"

static size_t failing_number;
static bool fail_later_ones;
static atomic_size_t counted;

/* MinGW's start-up code is linked into the program, and copies argv with no check: first the array, then each
 * word. Only the main thread runs it. */
static bool argv_copy_expected;
static size_t argv_words_left;

/* Microsoft's start-up code calls _initterm too, but runs main under one of its runtime's exception filters.
 */
static bool has_mingw_start_up(const void *program)
{
    pe_image image;
    return pe_open_module(&image, program) == PE_OK && pe_imports_symbol(&image, "_initterm") &&
           !pe_imports_symbol(&image, "_seh_filter_exe") && !pe_imports_symbol(&image, "_XcptFilter");
}

void fail_alloc_start(size_t number, bool and_later)
{
    failing_number = number;
    fail_later_ones = and_later;
    argv_copy_expected = number != 0 && has_mingw_start_up(GetModuleHandleW(NULL));
}

static bool is_system(void *module)
{
    if (module == NULL || host_runtime_kind(module) != NULL)
        return true;
    wchar_t path[MAX_PATH] = L"";
    DWORD last_error = GetLastError();
    GetModuleFileNameW(module, path, MAX_PATH);
    SetLastError(last_error);
    return system_owns_module(&(struct host_module){.base = module, .path = path});
}

static bool is_start_up(size_t size, const void *caller)
{
    void *module = host_module_at(caller);
    if (module == GetModuleHandleW(NULL) && argv_copy_expected) {
        argv_copy_expected = false;
        argv_words_left = size / sizeof(char *) - 1;
        return true;
    }
    if (module == GetModuleHandleW(NULL) && argv_words_left != 0) {
        argv_words_left--;
        return true;
    }
    return (argv_copy_expected || load_relaxed(&counted) == 0) && module != GetModuleHandleW(NULL) &&
           is_system(module);
}

static COLD bool permits(size_t size, const void *caller)
{
    if (is_start_up(size, caller))
        return true;
    size_t number = atomic_fetch_add(&counted, 1) + 1;
    if (number == failing_number)
        output_fault(&(struct findings_finding){.kind = FINDING_FAILED_ON_PURPOSE,
                                                .fault_stack = trace_from_caller(caller),
                                                .bytes = size,
                                                .detail = number});
    return number < failing_number || (number > failing_number && !fail_later_ones);
}

bool fail_alloc_permits(size_t size, const void *caller)
{
    return likely(failing_number == 0) || permits(size, caller);
}
