#include "redirect/children.h"

#include "base/text.h"
#include "options/process.h"
#include "os/os.h"
#include "pe/inject.h"
#include "redirect/system.h"

#ifdef CRTHEAP_CHECKED
#define THIS_DLL L"crtheapd.dll"
#else
#define THIS_DLL L"crtheap.dll"
#endif

enum { LINE_CAPACITY = 256 };

static void report_unredirected(DWORD process_id, pe_inject_status status)
{
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: child process ");
    text_add_unsigned(&line, process_id);
    text_add(&line, " is not redirected: ");
    text_add(&line, pe_inject_problem(status));
    text_add_char(&line, '\n');
    os_write_error(line.bytes, line.length);
}

/* `flags` are the program's own. A child that cannot be redirected runs as it would have. */
static BOOL follow(BOOL created, DWORD flags, const PROCESS_INFORMATION *child)
{
    if (!created)
        return FALSE;
    DWORD last_error = GetLastError();
    pe_inject_status status = pe_inject(child->hProcess, THIS_DLL, process_options_text());
    if (status != PE_INJECT_OK)
        report_unredirected(child->dwProcessId, status);
    if ((flags & CREATE_SUSPENDED) == 0)
        ResumeThread(child->hThread);
    SetLastError(last_error);
    return created;
}

/* The four functions differ only in their character type and in a leading token. */
#define PARAMETERS(character, startup_info)                                                 \
    const character *program, character *command, SECURITY_ATTRIBUTES *process_security,    \
        SECURITY_ATTRIBUTES *thread_security, BOOL inherit, DWORD flags, void *environment, \
        const character *folder, startup_info *startup, PROCESS_INFORMATION *child
#define SUSPENDED_ARGUMENTS                                                                              \
    program, command, process_security, thread_security, inherit, flags | CREATE_SUSPENDED, environment, \
        folder, startup, child

BOOL WINAPI children_create_a(PARAMETERS(char, STARTUPINFOA))
{
    return follow(CreateProcessA(SUSPENDED_ARGUMENTS), flags, child);
}

BOOL WINAPI children_create_w(PARAMETERS(wchar_t, STARTUPINFOW))
{
    return follow(CreateProcessW(SUSPENDED_ARGUMENTS), flags, child);
}

/* These two are imported from advapi32, which this DLL must not load. */
BOOL WINAPI children_create_as_user_a(HANDLE token, PARAMETERS(char, STARTUPINFOA))
{
    __typeof__(&CreateProcessAsUserA) create = system_original(SYSTEM_CREATE_PROCESS_AS_USER_A);
    return follow(create(token, SUSPENDED_ARGUMENTS), flags, child);
}

BOOL WINAPI children_create_as_user_w(HANDLE token, PARAMETERS(wchar_t, STARTUPINFOW))
{
    __typeof__(&CreateProcessAsUserW) create = system_original(SYSTEM_CREATE_PROCESS_AS_USER_W);
    return follow(create(token, SUSPENDED_ARGUMENTS), flags, child);
}
