/* crtheap inject: does pe_inject for a 32-bit caller, which wrote this command line and reads the exit code.
 */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/words.h"
#include "pe/inject.h"

enum { RADIX = 10 };

int inject_command(const wchar_t *arguments)
{
    const char *process_id = take_word(&arguments);
    const char *dll = take_word(&arguments);
    if (!dll || (strcmp(dll, "crtheap.dll") != 0 && strcmp(dll, "crtheapd.dll") != 0))
        return fail(EXIT_USAGE, "'inject' is for crtheap's own use; see 'crtheap --help'");
    HANDLE process =
        OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_OPERATION | PROCESS_VM_READ | PROCESS_VM_WRITE,
                    FALSE, strtoul(process_id, NULL, RADIX));
    pe_inject_status status = process ? pe_inject(process, widen(dll), narrow(arguments)) : PE_INJECT_FAILED;
    return PE_INJECT_EXIT_BASE + (int)status;
}
