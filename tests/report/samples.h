/* An imaginary program, and reports on it. */
#pragma once

#include "report/formats.h"
#include "report/stream.h"

enum sample_module { APP = 1, PLUGIN, RUNTIME, HEAP, HOSTILE };

enum sample_stack {
    IN_PARSE = 1, /* _strdup in the runtime, from copy_name inlined in parse, from main, from start-up code */
    IN_MAIN,
    IN_VECTOR,  /* operator new, from the standard library inlined in load, from main */
    IN_PLUGIN,  /* with only an export nearby */
    IN_HOSTILE, /* every name is one that would break some format */
    IN_NO_MODULE,
};

/* A process with those modules and stacks, and no findings yet. */
struct stream sample_process(uint32_t id);

/* A finding of every kind, in a process that is stopped by the last. */
struct stream sample_of_everything(void);

symbol_source sample_symbols;

/* Reads the stream and frees it. */
void read_stream(struct report *report, struct stream *stream);

/* The steps after reading. `suppressions` must be a sound file. */
void finish_report(struct report *report, const char *suppressions);

/* The output, in the report's arena. */
const char *rendered(struct report *report, report_format *write);
