/* Runs a program with the recorder loaded into it. */
#include "common/basics.h"
#include "common/process.h"
#include "modes/modes.h"
#include "recorder/trace.h"

#include <io.h>
#include <stdlib.h>
#include <windows.h>

void run_record(const struct options *options)
{
    if (options->operands.count != 2)
        fail("record takes a file to write and a command line");
    const char *trace = options->operands.items[0];
    const char *line = options->operands.items[1];
    fclose(open_file(trace, L"wb"));
    SetEnvironmentVariableW(TRACE_PATH_VARIABLE, _wfullpath(NULL, widen(trace), 0));

    const char *recorder = format_string("%s\\bench-recorder.dll", own_folder());
    struct outcome outcome =
        run_command((struct command){.line = line, .hides_errors = true, .preload = recorder});
    if (outcome.exit_code != 0)
        fail("exit code %#lx from %s", outcome.exit_code, line);

    FILE *file = open_file(trace, L"rb");
    size_t size = (size_t)_filelength(_fileno(file));
    if (size <= TRACE_MAGIC_SIZE)
        fail("nothing was recorded: the program must use ucrtbase.dll or msvcrt.dll, on this architecture");
    fprintf(stderr, "%s: %zu calls\n", trace, (size - TRACE_MAGIC_SIZE) / sizeof(struct trace_event));
    fclose(file);
    free(outcome.output);
}
