/* The Windows loader's notifications, which are documented but in no header. */
#pragma once

#include <windows.h>
#include <winternl.h>

enum { LOADER_LOADED = 1, LOADER_UNLOADED = 2 };

/* LDR_DLL_NOTIFICATION_DATA, which is the same for both reasons. */
struct loader_notification {
    ULONG flags;
    const UNICODE_STRING *path;
    const UNICODE_STRING *name;
    void *base;
    ULONG size;
};

typedef void CALLBACK loader_listener(ULONG reason, const struct loader_notification *module, void *context);
NTSTATUS NTAPI LdrRegisterDllNotification(ULONG flags, loader_listener *listener, void *context,
                                          void **cookie);
