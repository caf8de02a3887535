/* The findings of one run, on their way from the checked processes to a reader:
 *
 *   report_read       for each findings file; equal modules, frames, stacks and findings become one
 *   report_symbolize  frames get functions, files and lines
 *   report_suppress   see report/suppressions.h
 *   report_conclude   order, totals and warnings; then report/formats.h writes it out
 *
 * Every string here is printable (see report/names.h), except those called `raw_`.
 */
#pragma once

#include "check/findings.h"
#include "report/arena.h"
#include "report/table.h"

#include <stdbool.h>

struct module {
    const char *raw_path;
    const char *path;
    const char *name;
    uint32_t image_size;
    uint32_t time_stamp;
    uint32_t checksum;
    bool is_runtime; /* part of Windows or of a language's runtime */
    void *symbols;   /* belongs to the symbol source */
};

/* One function of a frame. Inlining puts several in one frame. */
struct symbol {
    struct symbol *caller; /* the function that this one was inlined into */
    const char *function;  /* demangled; NULL if unknown */
    const char *raw_file;  /* NULL if unknown, and so is `file` */
    const char *file;
    uint32_t line;
    bool is_guess; /* `function` is only the nearest name below the address */
};

struct frame {
    struct module *module; /* NULL for code outside any module */
    uint64_t offset;
    bool exact;
    const char *place;      /* "module+0xoffset", or the bare address */
    struct symbol *symbols; /* innermost first; after report_symbolize there is at least one */
    bool matched;           /* `suppression` has been worked out */
    struct suppression *suppression;
};

/* Never empty. */
struct stack {
    size_t count;
    struct frame *frames[];
};

struct process {
    uint32_t id;
    uint64_t start_time;
    const char *name; /* of the program; its arguments may hold secrets, and reports get published */
    bool ended;       /* `end` is filled in */
    struct findings_end end;
};

enum { LAST_KIND = FINDING_WRONG_TYPE };

enum stack_role { STACK_FAULT, STACK_FREE, STACK_ALLOCATION, STACK_ROLES };

struct finding {
    struct findings_finding facts;     /* of the first occurrence, with `count` and a leak's `bytes` summed */
    struct stack *stacks[STACK_ROLES]; /* NULL where there is none */
    const struct process *process;     /* of the first occurrence */
    size_t sequence;
    const char *headline; /* set by report_conclude */
};

struct tally {
    uint64_t findings;
    uint64_t blocks;
    uint64_t bytes;
};

/* All zero is an empty report. */
struct report {
    struct arena arena;
    struct list processes; /* of struct process */
    struct list frames;    /* of struct frame */
    struct list findings;  /* of struct finding */
    struct list warnings;  /* of text */
    const char *failure;   /* why the run cannot be trusted to have been checked, or NULL */
    bool has_x64_process;
    struct table known_modules, known_frames, known_stacks, known_findings;

    struct list used_suppressions; /* of struct suppression */
    struct tally suppressed;

    /* Set by report_conclude. */
    struct tally errors, leaks, reachable;
    uint64_t allocations;
    size_t unscanned; /* processes whose leak scan was wanted and not made */
};

/* Calls frame_add_symbol for what it knows of a frame that has a module. */
typedef void symbol_source(struct report *report, struct frame *frame);

/* Adds one findings file. A damaged one sets `failure`, and what came before the damage is kept. */
void report_read(struct report *report, const char *file_name, const void *bytes, size_t size);

void report_symbolize(struct report *report, symbol_source *source);
void report_conclude(struct report *report);
void report_release(struct report *report);

/* `text` must live as long as the report. */
void report_warn(struct report *report, char *text);

/* Adds a frame's next function outward. The strings may hold any bytes, or be NULL, and are copied. */
struct symbol *frame_add_symbol(struct report *report, struct frame *frame, const char *function,
                                const char *file, uint32_t line);

/* Those that fail the run. */
static inline uint64_t report_count_findings(const struct report *report)
{
    return report->errors.findings + report->leaks.findings + report->reachable.findings;
}

static inline bool finding_is_leak(const struct finding *finding)
{
    return finding->facts.kind <= FINDING_REACHABLE;
}

/* A note explains the run, and does not fail it. */
static inline bool finding_is_note(const struct finding *finding)
{
    return finding->facts.kind == FINDING_FAILED_ON_PURPOSE;
}

static inline void tally_add(struct tally *tally, const struct finding *finding)
{
    tally->findings++;
    tally->blocks += finding->facts.count;
    tally->bytes += finding->facts.bytes;
}
