/* The commands of crtheap.exe. Each returns the exit code. */
#pragma once

#include "options/options.h"

struct invocation {
    struct options options;   /* for a command that starts a program, over those of CRTHEAP_OPTIONS */
    const char *operand;      /* the program or file; NULL only when --findings stands in for it */
    const wchar_t *arguments; /* the rest of the command line as typed, from the space after the program */
};

struct command {
    const char *name;
    int (*run)(struct invocation *call);
    enum option_scope scope;
    bool starts_program; /* so its options end at the operand */
    const char *usage;
    const char *summary;
    const char *const *details; /* lines, ended by NULL */
};

int run_command(struct invocation *call);
int check_command(struct invocation *call);
int patch_command(struct invocation *call);
int inspect_command(struct invocation *call);

/* Not for users: what pe_inject runs to reach a 64-bit process from a 32-bit one. */
int inject_command(const wchar_t *arguments);
