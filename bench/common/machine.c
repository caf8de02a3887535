#include "common/machine.h"

#include "common/basics.h"

#include <string.h>
#include <windows.h>

const char *describe_machine(void)
{
    char processor[MAX_PATH] = "unknown processor";
    DWORD size = sizeof processor;
    RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                 "ProcessorNameString", RRF_RT_REG_SZ, NULL, processor, &size);
    int length = (int)strlen(processor);
    while (length > 0 && processor[length - 1] == ' ')
        length--;

    SYSTEM_INFO system;
    GetSystemInfo(&system);
    const char *wine = wine_version();
    return format_string("%s, %s%s, %.*s, %lu cores", sizeof(void *) == sizeof(ULONG64) ? "x64" : "x86",
                         wine ? "Wine " : "Windows", wine ? wine : "", length, processor,
                         system.dwNumberOfProcessors);
}
