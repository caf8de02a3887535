/* The way of a finished report: through the program's hooks, then to its outputs. No lock may be held. */
#pragma once

#include <crtdbg.h>
#include <stdbool.h>
#include <stddef.h>

/* In characters, the terminator included. A longer report is cut. */
enum { REPORT_CAPACITY = 4096 };

/* What a report returns to ask its caller for a breakpoint. */
enum { REPORT_BREAK = 1 };

struct report {
    int type;        /* _CRT_WARN, _CRT_ERROR or _CRT_ASSERT */
    char *text;      /* hooks may write to both */
    wchar_t *wide;   /* NULL unless the report was made wide */
    bool is_of_heap; /* a misuse of the heap, which has an exit code of its own */
};

static inline bool is_report_type(int type)
{
    return type >= 0 && type < _CRT_ERRCNT;
}

/* True if a hook took the report, and then `result` is its answer. */
bool report_to_hooks(const struct report *report, int *result);

/* May end the process. */
int report_to_outputs(const struct report *report);

/* Sends a report of the debug heap's own, and breaks if the answer asks for it. */
void report_from_heap(int type, char *text);
