#include "common/process.h"

#include "common/basics.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { PIPE_CAPACITY = 64 * 1024, LONGEST_PATH = 32768 };

static SECURITY_ATTRIBUTES inheritable = {.nLength = sizeof inheritable, .bInheritHandle = TRUE};

/* System DLLs have the same address in every process of one architecture. */
static void queue_load(const PROCESS_INFORMATION *child, const char *dll)
{
    wchar_t *path = widen(dll);
    size_t size = (wcslen(path) + 1) * sizeof *path;
    void *remote = VirtualAllocEx(child->hProcess, NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    void *load = (void *)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
    if (!remote || !WriteProcessMemory(child->hProcess, remote, path, size, NULL) ||
        !QueueUserAPC((PAPCFUNC)load, child->hThread, (ULONG_PTR)remote)) {
        TerminateProcess(child->hProcess, EXIT_FAILURE);
        fail("cannot load %s into the program", dll);
    }
    free(path);
}

static HANDLE start(struct command command, HANDLE output)
{
    HANDLE nul = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                             &inheritable, OPEN_EXISTING, 0, NULL);
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = nul,
        .hStdOutput = output,
        .hStdError = command.hides_errors ? nul : GetStdHandle(STD_ERROR_HANDLE),
    };
    wchar_t *line = widen(command.line);
    PROCESS_INFORMATION child;
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, command.preload ? CREATE_SUSPENDED : 0, NULL, NULL,
                        &startup, &child))
        fail("cannot start %s (error %lu)", command.line, GetLastError());
    if (command.preload) {
        queue_load(&child, command.preload);
        ResumeThread(child.hThread);
    }
    free(line);
    CloseHandle(nul);
    CloseHandle(child.hThread);
    return child.hProcess;
}

static void read_to_end(HANDLE pipe, struct outcome *outcome)
{
    size_t capacity = 0;
    DWORD received = 0;
    do {
        outcome->output_size += received;
        if (capacity - outcome->output_size <= PIPE_CAPACITY) {
            capacity = 2 * (capacity + PIPE_CAPACITY);
            char *grown = realloc(outcome->output, capacity);
            if (!grown)
                fail("out of memory");
            outcome->output = grown;
        }
    } while (ReadFile(pipe, outcome->output + outcome->output_size, PIPE_CAPACITY, &received, NULL));
    outcome->output[outcome->output_size] = '\0';
}

struct outcome run_command(struct command command)
{
    HANDLE ours = NULL;
    HANDLE theirs = NULL;
    if (!CreatePipe(&ours, &theirs, &inheritable, PIPE_CAPACITY))
        fail("cannot make a pipe (error %lu)", GetLastError());
    SetHandleInformation(ours, HANDLE_FLAG_INHERIT, 0);

    struct outcome outcome = {.started_at = clock_seconds()};
    HANDLE process = start(command, theirs);
    CloseHandle(theirs);
    read_to_end(ours, &outcome);
    WaitForSingleObject(process, INFINITE);
    outcome.ended_at = clock_seconds();

    GetExitCodeProcess(process, &outcome.exit_code);
    CloseHandle(process);
    CloseHandle(ours);
    return outcome;
}

const char *own_path(void)
{
    static const char *path;
    if (!path) {
        wchar_t *wide = allocate_array(LONGEST_PATH, sizeof *wide);
        GetModuleFileNameW(NULL, wide, LONGEST_PATH);
        path = narrow(wide);
        free(wide);
    }
    return path;
}

const char *own_folder(void)
{
    return format_string("%.*s", (int)(strrchr(own_path(), '\\') - own_path()), own_path());
}
