#include "modes/stock.h"

#include "base/attributes.h"
#include "common/basics.h"
#include "common/process.h"

#include <windows.h>

struct stock_program {
    const char *name, *path, *arguments;
    const char *script; /* in bench-scripts, or else */
    const char *input;  /* in the stock folder */
    size_t extra_inputs;
    bool keeps_python_pools; /* CPython then takes only its large blocks from malloc */
};

static const struct stock_program programs[] = {
    {"trees.py", "python.exe", "", .script = "trees.py"},
    {"documents.py", "python.exe", "", .script = "documents.py"},
    {"churn.tcl", "Library\\bin\\tclsh.exe", "", .script = "churn.tcl"},
    {"zstd", "Library\\bin\\zstd.exe", "-12 --single-thread -c", .input = "ucrtbase.dll", .extra_inputs = 7},
    {"openssl", "Library\\bin\\openssl.exe", "dgst -sha3-512", .input = "ucrtbase.dll", .extra_inputs = 63},
    {"start-up", "Library\\bin\\zstd.exe", "--version", .input = NULL},
};

static const struct stock_program recorded[] = {
    {"CPython", "python.exe", "", .script = "documents.py"},
    {"SQLite", "python.exe", "", .script = "database.py", .keeps_python_pools = true},
    {"OpenSSL", "Library\\bin\\openssl.exe", "storeutl -noout -text -certs",
     .input = "Library\\ssl\\cacert.pem"},
};

/* Also sets the environment that it is to run in. */
static const char *command_line(const struct options *options, const struct stock_program *program)
{
    SetEnvironmentVariableA("PYTHONMALLOC", program->keeps_python_pools ? NULL : "malloc");
    char *line = format_string("\"%s\\%s\" %s", options->stock, program->path, program->arguments);
    if (program->script)
        line = format_string("%s \"%s\\bench-scripts\\%s\"", line, own_folder(), program->script);
    for (size_t i = 0; program->input && i <= program->extra_inputs; i++)
        line = format_string("%s \"%s\\%s\"", line, options->stock, program->input);
    return line;
}

void add_stock_programs(struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        append_string(&options->programs,
                      format_string("%s=%s", programs[i].name, command_line(options, &programs[i])));
}

void add_stock_traces(struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(recorded); i++) {
        if (!filter_passes(options->only, format_string(REPLAY_NAME_FORMAT, recorded[i].name)))
            continue;
        const char *trace = format_string("%s\\%s.trace", own_folder(), recorded[i].name);
        if (GetFileAttributesW(widen(trace)) == INVALID_FILE_ATTRIBUTES)
            record_trace(trace, command_line(options, &recorded[i]));
        append_string(&options->traces, trace);
    }
}
