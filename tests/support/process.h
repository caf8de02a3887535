/* Runs a program and captures its streams and its full 32-bit exit code, which a Linux shell cuts to 8 bits.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/attributes.h"

struct run {
    const char *command;
    uint32_t exit_code;
    char *out, *err; /* NUL-terminated, and never freed */
    size_t out_size;
};

/* Zero is the default for each. */
struct run_options {
    const char *folder;             /* the working folder */
    const char *input;              /* text for stdin */
    const char *const *environment; /* "NAME=value" entries to add, ended by NULL */
    unsigned timeout_seconds;       /* past it, the program and its children are ended and the test fails */
    bool keep_crlf;                 /* otherwise CRLF in the output becomes LF */
};

/* The command line is UTF-8. A bare program name is looked for first among the built programs. */
struct run run_command(const char *format, ...) PRINTF_LIKE(1);
struct run run_command_with(const struct run_options *options, const char *format, ...) PRINTF_LIKE(2);

/* Shows the command and its output on a mismatch. */
#define assert_exit_code(run, code) check_exit_code(run, (uint32_t)(code), __FILE__, __LINE__)
void check_exit_code(struct run run, uint32_t expected, const char *file, int line);
