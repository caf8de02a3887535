/* Where reports go: a file, the debugger, a dialog, and standard error for those that nobody would see. */
#include "debug/report.h"

#include <string.h>
#include <windows.h>

#include "api/call.h"
#include "api/host.h"
#include "base/atomics.h"
#include "base/attributes.h"
#include "base/text.h"
#include "debug/lock.h"
#include "os/os.h"

enum { ALL_MODES = _CRTDBG_MODE_FILE | _CRTDBG_MODE_DEBUG | _CRTDBG_MODE_WNDW };
enum { ABORT_EXIT_CODE = 3, NO_DIALOG = 0 };

static _Atomic int modes[_CRT_ERRCNT] = {_CRTDBG_MODE_DEBUG, _CRTDBG_MODE_WNDW, _CRTDBG_MODE_WNDW};
static _Atomic(_HFILE) files[_CRT_ERRCNT] = {_CRTDBG_INVALID_HFILE, _CRTDBG_INVALID_HFILE,
                                             _CRTDBG_INVALID_HFILE};

int _CrtSetReportMode(int type, int mode)
{
    if (!is_report_type(type) || (mode != _CRTDBG_REPORT_MODE && (mode & ~ALL_MODES))) {
        host_invalid_parameter(CALLER());
        return -1;
    }
    return mode == _CRTDBG_REPORT_MODE ? modes[type] : atomic_exchange(&modes[type], mode);
}

_HFILE _CrtSetReportFile(int type, _HFILE file)
{
    if (!is_report_type(type)) {
        host_invalid_parameter(CALLER());
        return _CRTDBG_HFILE_ERROR;
    }
    return file == _CRTDBG_REPORT_FILE ? files[type] : atomic_exchange(&files[type], file);
}

static bool write_to_file(const struct report *report)
{
    HANDLE file = files[report->type];
    if (file == _CRTDBG_FILE_STDOUT || file == _CRTDBG_FILE_STDERR)
        file = GetStdHandle(file == _CRTDBG_FILE_STDOUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD written;
    return file != _CRTDBG_INVALID_HFILE &&
           WriteFile(file, report->text, (DWORD)strlen(report->text), &written, NULL);
}

/* Sent even with no debugger, for tools that listen to the whole system. */
static void write_to_debugger(const struct report *report)
{
    if (report->wide)
        OutputDebugStringW(report->wide);
    else
        OutputDebugStringA(report->text);
}

static bool has_standard_error(void)
{
    HANDLE handle = GetStdHandle(STD_ERROR_HANDLE);
    return handle && handle != INVALID_HANDLE_VALUE;
}

#define FUNCTION_OF(module, name) ((__typeof__(&(name)))(void *)GetProcAddress(module, #name))

static bool has_desktop(HMODULE user32)
{
    USEROBJECTFLAGS station;
    return FUNCTION_OF(user32, GetUserObjectInformationW)(FUNCTION_OF(user32, GetProcessWindowStation)(),
                                                          UOI_FLAGS, &station, sizeof station, NULL) &&
           (station.dwFlags & WSF_VISIBLE);
}

/* The button pressed, or NO_DIALOG. */
static NOINLINE int ask(const struct report *report)
{
    static const char *const headings[] = {"Debug Warning!", "Debug Error!", "Debug Assertion Failed!"};
    if (process_is_exiting()) /* no DLL may be loaded, and no window opened, by then */
        return NO_DIALOG;
    HMODULE user32 = LoadLibraryExW(L"user32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!user32 || !has_desktop(user32))
        return NO_DIALOG;

    char program[MAX_PATH] = "";
    GetModuleFileNameA(NULL, program, sizeof program - 1);
    char bytes[REPORT_CAPACITY];
    struct text text = TEXT_IN(bytes);
    text_add(&text, headings[report->type]);
    text_add(&text, "\n\nProgram: ");
    text_add(&text, program);
    text_add(&text, "\n\n");
    text_add(&text, report->text);
    text_add(&text, "\n(Press Retry to debug the application)");
    int button =
        FUNCTION_OF(user32, MessageBoxA)(NULL, bytes, "crtheap debug runtime",
                                         MB_ABORTRETRYIGNORE | MB_ICONHAND | MB_TASKMODAL | MB_SETFOREGROUND);
    return button > 0 ? button : NO_DIALOG;
}

static _Noreturn void end_process(const struct report *report)
{
    if (report->is_of_heap)
        os_stop_on_corruption();
    for (;;)
        TerminateProcess(GetCurrentProcess(), ABORT_EXIT_CODE);
}

int report_to_outputs(const struct report *report)
{
    int mode = modes[report->type];
    bool debugged = IsDebuggerPresent();
    bool seen = (mode & _CRTDBG_MODE_FILE) && write_to_file(report);
    if (mode & _CRTDBG_MODE_DEBUG) {
        write_to_debugger(report);
        seen |= debugged;
    }
    /* A program with standard error and no debugger is probably unattended, even on a desktop. */
    bool wants_answer = mode & _CRTDBG_MODE_WNDW;
    int button = wants_answer && (debugged || !has_standard_error()) ? ask(report) : NO_DIALOG;
    if (mode && !seen && button == NO_DIALOG)
        os_write_error(report->text, strlen(report->text));

    if (wants_answer && button == NO_DIALOG && report->type != _CRT_WARN)
        button = debugged ? IDRETRY : IDABORT;
    if (button == IDABORT)
        end_process(report);
    return button == IDRETRY ? REPORT_BREAK : 0;
}
