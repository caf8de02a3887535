#include "check/reporter.h"

#include <windows.h>

#include "check/wide.h"
#include "pe/locate.h"

static wchar_t program[PE_PATH_CAPACITY];
static wchar_t working_folder[WIDE_CAPACITY];
static wchar_t findings_folder[WIDE_CAPACITY];
static HANDLE error_output; /* the program may close its own before it ends */
static PROCESS_INFORMATION command;

bool reporter_find(void)
{
    GetCurrentDirectoryW(WIDE_CAPACITY, working_folder);
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(), &error_output,
                    0, FALSE, DUPLICATE_SAME_ACCESS);
    return pe_locate(program, L"crtheap.exe", PE_THIS_IS_64);
}

const wchar_t *reporter_make_folder(void)
{
    struct wide path = WIDE_IN(findings_folder);
    path.length = GetTempPathW(WIDE_CAPACITY, findings_folder);
    if (path.length == 0 || path.length >= WIDE_CAPACITY)
        return NULL;
    wide_add(&path, L"crtheap-");
    wide_add_unique(&path);
    return CreateDirectoryW(findings_folder, NULL) ? findings_folder : NULL;
}

/* A process that is still held when this one dies would stay for ever. */
static void end_with_this_process(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
}

void reporter_prepare(void)
{
    static wchar_t units[WIDE_CAPACITY];
    if (command.hProcess != NULL)
        return;
    struct wide line = WIDE_IN(units);
    wide_add(&line, L"crtheap check \"--findings=");
    wide_add(&line, findings_folder);
    wide_add(&line, L"\"");
    SetHandleInformation(error_output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = error_output,
                            .hStdError = error_output};
    if (CreateProcessW(program, units, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, working_folder, &startup,
                       &command))
        end_with_this_process(command.hProcess);
}

bool reporter_run(uint32_t *exit_code)
{
    reporter_prepare();
    DWORD code;
    if (command.hProcess == NULL || ResumeThread(command.hThread) == (DWORD)-1 ||
        WaitForSingleObject(command.hProcess, INFINITE) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(command.hProcess, &code))
        return false;
    *exit_code = code;
    return true;
}

void reporter_remove_folder(void)
{
    RemoveDirectoryW(findings_folder);
}
