/* Runs a program with the recorder loaded into it. */
#include "common/basics.h"
#include "common/process.h"
#include "modes/modes.h"
#include "recorder/trace.h"

#include <stdlib.h>
#include <windows.h>

/* The trace gets its name only when it is whole. */
void record_trace(const char *trace, const char *command_line)
{
    const char *partial = format_string("%s.partial", trace);
    wchar_t *partial_path = _wfullpath(NULL, widen(partial), 0);
    fclose(open_file(partial, L"wb"));
    SetEnvironmentVariableW(TRACE_PATH_VARIABLE, partial_path);
    struct outcome outcome = run_command((struct command){
        .line = command_line,
        .hides_errors = true,
        .preload = format_string("%s\\bench-recorder.dll", own_folder()),
    });
    free(outcome.output);

    WIN32_FILE_ATTRIBUTE_DATA file = {0};
    GetFileAttributesExW(partial_path, GetFileExInfoStandard, &file);
    bool has_events = file.nFileSizeLow > TRACE_MAGIC_SIZE;
    if (outcome.exit_code != 0 || !has_events)
        DeleteFileW(partial_path);
    if (outcome.exit_code != 0)
        fail("exit code %#lx from %s", outcome.exit_code, command_line);
    if (!has_events)
        fail("nothing was recorded: the program must use ucrtbase.dll or msvcrt.dll, on this architecture");
    if (!MoveFileExW(partial_path, widen(trace), MOVEFILE_REPLACE_EXISTING))
        fail("cannot write %s (error %lu)", trace, GetLastError());
    fprintf(stderr, "%s: %zu calls\n", trace,
            (size_t)(file.nFileSizeLow - TRACE_MAGIC_SIZE) / sizeof(struct trace_event));
    free(partial_path);
}

void run_record(const struct options *options)
{
    if (options->operands.count != 2)
        fail("record takes a file to write and a command line");
    record_trace(options->operands.items[0], options->operands.items[1]);
}
