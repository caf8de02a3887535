/* What the command line asks for, and the modes that carry it out. */
#pragma once

#include "common/filter.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_REPEATS = 32 };

/* The values of an option that may be repeated. */
struct strings {
    const char *items[MAX_REPEATS];
    size_t count;
};

void append_string(struct strings *strings, const char *value);

#define REPLAY_NAME_FORMAT "replay-%s"

struct options {
    struct strings operands, traces, programs, launchers;
    const char *self_timed[MAX_REPEATS]; /* by program: the text before the time that it prints, or NULL */
    const char *bin;                     /* the folder of crtheap's DLLs and command */
    struct filter *only, *heaps;
    const char *stock; /* the folder of MSVC-built programs; may be empty */
    const char *chart;
    size_t rounds, scale, milliseconds;
    bool quick;
};

/* Call once the mode has offered all its rows and columns to the filters. */
void require_filters_used(const struct options *options);

/* Says on stderr that a row is done. */
void show_progress(const struct options *options, size_t row, size_t row_count, const char *name,
                   double started_at);

/* `NAME=VALUE`. Without a name, the value is a path and its stem serves. */
struct named {
    const char *name, *value;
};

struct named split_name(const char *text);

void run_suite(const struct options *options);
void run_scaling(const struct options *options);
void run_interfaces(const struct options *options);
void run_debug(const struct options *options);
void run_programs(const struct options *options);
void run_leak_scan(const struct options *options);
void run_record(const struct options *options);

void record_trace(const char *trace, const char *command_line);

/* The children of the other modes. */
void run_measure(const struct options *options);
void run_hold(const struct options *options);
