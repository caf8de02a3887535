#include "options/process.h"

#include <windows.h>

#include "os/os.h"
#include "pe/startup.h"

/* Written inside `once`, and constant after it. `options` points into `carried` and `variable`. */
static struct {
    INIT_ONCE once;
    struct options options;
    char carried[OPTIONS_TEXT_CAPACITY];
    wchar_t wide_variable[OPTIONS_TEXT_CAPACITY];
    char variable[OPTIONS_TEXT_CAPACITY];
    char merged[OPTIONS_TEXT_CAPACITY];
} process;

static bool add_too_long(struct text *error)
{
    text_add(error, "longer than ");
    text_add_unsigned(error, OPTIONS_TEXT_CAPACITY);
    text_add(error, " bytes");
    return false;
}

static bool read_variable(void)
{
    DWORD length =
        GetEnvironmentVariableW(L"" OPTIONS_VARIABLE, process.wide_variable, OPTIONS_TEXT_CAPACITY);
    if (length == 0)
        return true;
    return length < OPTIONS_TEXT_CAPACITY &&
           WideCharToMultiByte(CP_UTF8, 0, process.wide_variable, -1, process.variable,
                               sizeof process.variable, NULL, NULL);
}

static bool read_options(struct text *error)
{
    options_init(&process.options);
    struct text carried = TEXT_IN(process.carried);
    text_add(&carried, pe_startup_options());
    if (carried.length + 1 == carried.capacity || !read_variable())
        return add_too_long(error);
    return options_parse(&process.options, process.carried, error) &&
           options_parse(&process.options, process.variable, error) &&
           (options_write(&process.options, &TEXT_IN(process.merged)) || add_too_long(error));
}

static BOOL WINAPI read_or_exit(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once, (void)parameter, (void)context;
    char line[OPTIONS_ERROR_CAPACITY];
    struct text error = TEXT_IN(line);
    text_add(&error, "crtheap: " OPTIONS_VARIABLE ": ");
    DWORD last_error = GetLastError();
    if (!read_options(&error)) {
        text_add_char(&error, '\n');
        os_write_error(error.bytes, error.length);
        /* ExitProcess is not allowed while a DLL attaches. */
        TerminateProcess(GetCurrentProcess(), OPTIONS_EXIT_CODE);
    }
    SetLastError(last_error);
    return TRUE;
}

const struct options *process_options(void)
{
    InitOnceExecuteOnce(&process.once, read_or_exit, NULL, NULL);
    return &process.options;
}

const char *process_options_text(void)
{
    process_options();
    return process.merged;
}
