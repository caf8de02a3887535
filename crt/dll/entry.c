/* The entry point of crtheap.dll and, with CRTHEAP_CHECKED, of crtheapd.dll. */
#include <windows.h>

#include "check/check.h"
#include "debug/process.h"
#include "heap/heap.h"
#include "os/thread_slot.h"
#include "redirect/redirect.h"

/* Blocks and patched import tables outlive any FreeLibrary, so the DLL stays until the process ends. */
static BOOL pin(HINSTANCE self)
{
    HMODULE pinned;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                              (LPCWSTR)self, &pinned);
}

#ifdef CRTHEAP_CHECKED
#define IF_CHECKED(call) call
#else
#define IF_CHECKED(call) (void)0
#endif

static BOOL attach_process(HINSTANCE self)
{
    if (!pin(self))
        return FALSE;
    quick_slot_reserve();
    IF_CHECKED(debug_start());
    IF_CHECKED(check_start());
    redirect_attach();
    return TRUE;
}

BOOL WINAPI dll_entry(HINSTANCE self, DWORD reason, void *reserved)
{
    (void)reserved;
    switch (reason) {
    case DLL_PROCESS_ATTACH:
        return attach_process(self);
    case DLL_PROCESS_DETACH:
        IF_CHECKED(debug_stop());
        redirect_detach();
        IF_CHECKED(check_stop());
        return TRUE;
    case DLL_THREAD_DETACH:
        IF_CHECKED(check_thread_exit());
        heap_thread_exit();
        return TRUE;
    default:
        IF_CHECKED(check_thread_start());
        return TRUE;
    }
}
