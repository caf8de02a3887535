#include "support/process.h"

#include <windows.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/test.h"

enum { DEFAULT_TIMEOUT_SECONDS = 120, MILLISECONDS_PER_SECOND = 1000, MOST_VARIABLES = 16 };

/* A file, unlike a pipe, never blocks the child and need not be drained while it runs. */
static HANDLE make_stream(const char *text)
{
    wchar_t folder[MAX_PATH];
    wchar_t path[MAX_PATH];
    GetTempPathW(MAX_PATH, folder);
    assert_true(GetTempFileNameW(folder, L"run", 0, path));
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              &inherited, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    assert_true(file != INVALID_HANDLE_VALUE);
    DWORD written;
    assert_true(WriteFile(file, text, (DWORD)strlen(text), &written, NULL));
    SetFilePointer(file, 0, NULL, FILE_BEGIN);
    return file;
}

static size_t drop_carriage_returns(char *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i];
    }
    text[kept] = '\0';
    return kept;
}

static char *close_stream(HANDLE file, bool keep_crlf, size_t *size)
{
    char *text = read_handle(file, size);
    CloseHandle(file);
    if (!keep_crlf)
        *size = drop_carriage_returns(text, *size);
    return text;
}

struct variable {
    wchar_t *name;
    wchar_t *value; /* NULL when unset */
};

/* Sets the variable in this process, for a child to inherit, and returns what it was. */
static struct variable override_variable(const char *entry)
{
    struct variable old = {.name = to_utf16(entry)};
    wchar_t *equals = wcschr(old.name, L'=');
    *equals = L'\0';
    DWORD length = GetEnvironmentVariableW(old.name, NULL, 0);
    if (length > 0) {
        old.value = lasting_zeroed(length * sizeof(wchar_t));
        GetEnvironmentVariableW(old.name, old.value, length);
    }
    SetEnvironmentVariableW(old.name, equals + 1);
    return old;
}

static PROCESS_INFORMATION start_suspended(const char *command, const struct run_options *options,
                                           STARTUPINFOW *startup)
{
    struct variable saved[MOST_VARIABLES];
    size_t count = 0;
    for (; options->environment && options->environment[count]; count++) {
        assert_true(count < MOST_VARIABLES);
        saved[count] = override_variable(options->environment[count]);
    }
    PROCESS_INFORMATION process;
    BOOL started = CreateProcessW(NULL, to_utf16(command), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL,
                                  options->folder ? to_utf16(options->folder) : NULL, startup, &process);
    DWORD error = GetLastError();
    while (count-- > 0)
        SetEnvironmentVariableW(saved[count].name, saved[count].value);
    if (!started)
        fail_msg("cannot start %s: error %lu", command, error);
    return process;
}

/* Returns false if time ran out. */
static bool run_to_end(PROCESS_INFORMATION process, unsigned seconds, uint32_t *exit_code)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    AssignProcessToJobObject(job, process.hProcess);
    ResumeThread(process.hThread);
    bool ended = WaitForSingleObject(process.hProcess, seconds * MILLISECONDS_PER_SECOND) == WAIT_OBJECT_0;
    if (!ended)
        TerminateJobObject(job, WAIT_TIMEOUT);
    DWORD code;
    GetExitCodeProcess(process.hProcess, &code);
    *exit_code = code;
    CloseHandle(job);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    return ended;
}

static void show(struct run run)
{
    fprintf(stderr, "command: %s\nstdout:\n%s\nstderr:\n%s\n", run.command, run.out, run.err);
    fflush(stderr);
}

static struct run capture(const struct run_options *options, const char *command)
{
    /* Children inherit this, so that on Windows a crash opens no dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = make_stream(options->input ? options->input : ""),
        .hStdOutput = make_stream(""),
        .hStdError = make_stream(""),
    };
    struct run run = {.command = command};
    unsigned seconds = options->timeout_seconds ? options->timeout_seconds : DEFAULT_TIMEOUT_SECONDS;
    bool ended = run_to_end(start_suspended(command, options, &startup), seconds, &run.exit_code);

    size_t err_size;
    CloseHandle(startup.hStdInput);
    run.out = close_stream(startup.hStdOutput, options->keep_crlf, &run.out_size);
    run.err = close_stream(startup.hStdError, options->keep_crlf, &err_size);
    if (!ended) {
        show(run);
        fail_msg("still running after %u s", seconds);
    }
    return run;
}

struct run run_command(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = formatted_list(format, arguments);
    va_end(arguments);
    return capture(&(struct run_options){0}, command);
}

struct run run_command_with(const struct run_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = formatted_list(format, arguments);
    va_end(arguments);
    return capture(options, command);
}

void check_exit_code(struct run run, uint32_t expected, const char *file, int line)
{
    if (run.exit_code == expected)
        return;
    show(run);
    print_error("exit code 0x%X, expected 0x%X\n", run.exit_code, expected);
    _fail(file, line);
}
