#include "cli/launch.h"

#include <stdlib.h>
#include <string.h>

#include "cli/image_file.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "options/process.h"
#include "pe/inject.h"

char *options_as_text(const struct options *options)
{
    struct text text = {.bytes = allocate_zeroed(OPTIONS_TEXT_CAPACITY, 1),
                        .capacity = OPTIONS_TEXT_CAPACITY};
    if (options_write(options, &text))
        return text.bytes;
    warn("the options are longer than %d bytes", OPTIONS_TEXT_CAPACITY);
    free(text.bytes);
    return NULL;
}

static int check_before_starting(const wchar_t *path, const char *name, const wchar_t *dll)
{
    struct image_file program;
    int failure = open_program(&program, path, name);
    if (failure)
        return failure;
    bool is_64 = program.image.is_64;
    close_image_file(&program);
    wchar_t dll_path[PE_PATH_CAPACITY];
    return find_heap_dll(dll_path, dll, is_64);
}

/* The program sees its name as it was typed, unless it has slashes, which many take for switches. */
static wchar_t *make_command_line(const struct invocation *call, const wchar_t *path)
{
    wchar_t *typed = widen(call->operand);
    const wchar_t *name = wcschr(typed, L'/') ? path : typed;
    const wchar_t *quote = wcspbrk(name, L" \t") ? L"\"" : L"";
    size_t capacity = wcslen(name) + wcslen(call->arguments) + sizeof "\"\"";
    wchar_t *line = allocate_zeroed(capacity, sizeof *line);
    const wchar_t *parts[] = {quote, name, quote, call->arguments, NULL};
    for (const wchar_t **part = parts; *part; part++)
        wcscat_s(line, capacity, *part);
    free(typed);
    return line;
}

HANDLE inheritable_stream(DWORD which)
{
    HANDLE stream = GetStdHandle(which);
    SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return stream;
}

static bool create_suspended(const struct invocation *call, const wchar_t *path, PROCESS_INFORMATION *process)
{
    /* Our own start-up information passes on the window state and the C runtime's inherited descriptors. */
    STARTUPINFOW startup;
    GetStartupInfoW(&startup);
    startup.lpReserved = NULL;
    startup.dwFlags |= STARTF_USESTDHANDLES;
    startup.hStdInput = inheritable_stream(STD_INPUT_HANDLE);
    startup.hStdOutput = inheritable_stream(STD_OUTPUT_HANDLE);
    startup.hStdError = inheritable_stream(STD_ERROR_HANDLE);
    wchar_t *line = make_command_line(call, path);
    bool created =
        CreateProcessW(path, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, process);
    if (!created)
        warn("%s: cannot start it: %s", call->operand, last_error_text());
    free(line);
    return created;
}

/* Ending the command ends the program. What the program starts is left out of the job, so it lives on as it
 * would have. The job's handle stays open until the command ends. */
static void tie_to_command(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                                            JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK,
    };
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        AssignProcessToJobObject(job, process);
}

/* The program shares our console, so it gets each event too, and decides. A handler, unlike the flag that
 * ignores Ctrl-C, is not inherited. */
static BOOL WINAPI leave_to_program(DWORD event)
{
    /* Returning from any other event would end the command, and with it the program's own clean-up. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

static int run_to_end(const PROCESS_INFORMATION *process)
{
    DWORD exit_code = EXIT_SYSTEM_ERROR;
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    ResumeThread(process->hThread);
    WaitForSingleObject(process->hProcess, INFINITE);
    GetExitCodeProcess(process->hProcess, &exit_code);
    SetConsoleCtrlHandler(leave_to_program, FALSE);
    return (int)exit_code;
}

static int abandon(HANDLE process, const char *name, pe_inject_status status)
{
    TerminateProcess(process, EXIT_SYSTEM_ERROR);
    enum exit_code code = status == PE_INJECT_FAILED        ? EXIT_SYSTEM_ERROR
                          : status == PE_INJECT_UNSUPPORTED ? EXIT_UNSUPPORTED
                                                            : EXIT_INCOMPLETE_INSTALL;
    return fail(code, "%s: %s", name, pe_inject_problem(status));
}

static bool start(const struct invocation *call, const wchar_t *path, const wchar_t *dll, const char *options,
                  int *exit_code)
{
    *exit_code = check_before_starting(path, call->operand, dll);
    if (*exit_code)
        return false;
    wchar_t *variable = widen(options);
    SetEnvironmentVariableW(L"" OPTIONS_VARIABLE, *variable ? variable : NULL);
    free(variable);

    PROCESS_INFORMATION process;
    *exit_code = EXIT_SYSTEM_ERROR;
    if (!create_suspended(call, path, &process))
        return false;
    tie_to_command(process.hProcess);
    pe_inject_status status = pe_inject(process.hProcess, dll, options);
    *exit_code =
        status == PE_INJECT_OK ? run_to_end(&process) : abandon(process.hProcess, call->operand, status);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return status == PE_INJECT_OK;
}

bool launch(const struct invocation *call, const wchar_t *dll, int *exit_code)
{
    wchar_t *path = find_program(call->operand);
    char *options = options_as_text(&call->options);
    *exit_code = EXIT_USAGE;
    bool ran = options && start(call, path, dll, options, exit_code);
    free(options);
    free(path);
    return ran;
}
