/* Runs a command to its end, and keeps what it wrote to standard output. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct command {
    const char *line;
    bool hides_errors;   /* standard error goes to NUL */
    const char *preload; /* a DLL to load before the program's entry point, or NULL */
};

struct outcome {
    char *output; /* the caller's to free; a zero follows its last byte */
    size_t output_size;
    unsigned long exit_code;
    double started_at, ended_at;
};

struct outcome run_command(struct command command);

const char *own_path(void);
const char *own_folder(void);
