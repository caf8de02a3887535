/* `crtheap check`: runs a program on the debug heap and reports what it found. With no program, it reports on
 * a folder of findings; that is how a program linked to crtheapd.dll gets the same report. */
#include <stdlib.h>
#include <windows.h>

#include "base/bits.h"
#include "cli/check_output.h"
#include "cli/commands.h"
#include "cli/findings_folder.h"
#include "cli/launch.h"
#include "cli/output.h"
#include "cli/whole_file.h"
#include "pe/locate.h"
#include "report/suppressions.h"
#include "report/symbols/symbols.h"

enum { SUPPRESSIONS_LIMIT_MIB = 4 };

struct check {
    struct invocation *call;
    struct report report;
    struct list suppressions;
};

static int load_suppressions(struct check *check, const char *name)
{
    size_t size;
    char *text = read_whole_file(name, SUPPRESSIONS_LIMIT_MIB * MIB, &size);
    if (!text && GetLastError() == ERROR_FILE_TOO_LARGE)
        return fail(EXIT_CANNOT_READ, "%s: it is larger than %d MiB", name, SUPPRESSIONS_LIMIT_MIB);
    if (!text)
        return fail(EXIT_CANNOT_READ, "cannot read the suppressions in %s: %s", name, last_error_text());
    const char *error = suppressions_parse(&check->report.arena, &check->suppressions, name, text, size);
    free(text);
    return error ? fail(EXIT_USAGE, "%s", error) : 0;
}

static int prepare(struct check *check)
{
    const struct options *options = &check->call->options;
    int failure = 0;
    for (unsigned i = 0; !failure && i < options->suppression_count; i++)
        failure = load_suppressions(check, options->suppressions[i]);
    return failure ? failure : try_report_files(check->call);
}

/* Findings decide the exit code, then the program, then any failure of ours. */
static int report_and_exit_code(struct check *check, int program_code)
{
    const struct options *options = &check->call->options;
    struct report *report = &check->report;
    report_symbolize(report, symbols_from_files);
    report_suppress(report, &check->suppressions);
    report_conclude(report);
    bool overrides = report_count_findings(report) > 0 && options->error_exitcode != 0;
    if (program_code != 0 && (overrides || report->unscanned > 0 || report->failure)) {
        report_warn(report, arena_print(&report->arena,
                                        program_code < 0 ? "the program's exit code was 0x%X"
                                                         : "the program's exit code was %u",
                                        (unsigned)program_code));
    }

    int failure = write_report_files(options, report);
    print_report(options, report);
    if (overrides)
        return (int)options->error_exitcode;
    if (program_code != 0)
        return program_code;
    return report->failure ? EXIT_SYSTEM_ERROR : failure;
}

/* The x86 command sees neither the 64-bit system DLLs nor 64-bit debug information, so it has the x64 one
 * make such a report. The options, and the folder among them, are in the environment since the launch. */
static bool report_through_x64_command(int *exit_code)
{
    wchar_t path[PE_PATH_CAPACITY];
    wchar_t line[] = L"crtheap check";
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdError = inheritable_stream(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION command;
    if (PE_THIS_IS_64 || !pe_locate(path, L"crtheap.exe", true) ||
        !CreateProcessW(path, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &command))
        return false;
    DWORD verdict = EXIT_SYSTEM_ERROR;
    WaitForSingleObject(command.hProcess, INFINITE);
    GetExitCodeProcess(command.hProcess, &verdict);
    CloseHandle(command.hThread);
    CloseHandle(command.hProcess);
    if (verdict != 0)
        *exit_code = (int)verdict;
    return true;
}

static int check_program(struct check *check)
{
    int exit_code = prepare(check);
    if (exit_code)
        return exit_code;
    char *folder = make_findings_folder();
    if (!folder)
        return EXIT_CANNOT_WRITE;

    char error[OPTIONS_ERROR_CAPACITY];
    bool ran = options_set(&check->call->options, OPTION_FINDINGS, folder, &TEXT_IN(error)) &&
               launch(check->call, L"crtheapd.dll", &exit_code);
    read_findings_folder(folder, &check->report);
    bool reported = ran && check->report.has_x64_process && report_through_x64_command(&exit_code);
    remove_findings_folder(folder);
    return ran && !reported ? report_and_exit_code(check, exit_code) : exit_code;
}

/* The program has run already, so a bad option must not cost its findings. */
static int check_folder(struct check *check)
{
    struct options *options = &check->call->options;
    int failure = prepare(check);
    if (failure)
        options->sarif = options->junit = NULL;
    read_findings_folder(options->findings, &check->report);
    int exit_code = report_and_exit_code(check, 0);
    return failure ? failure : exit_code;
}

int check_command(struct invocation *call)
{
    struct check check = {.call = call};
    int exit_code = call->operand ? check_program(&check) : check_folder(&check);
    report_release(&check.report);
    return exit_code;
}
