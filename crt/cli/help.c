#include "cli/help.h"

#include <stdlib.h>

#include "cli/output.h"
#include "options/table.h"

enum { COMMAND_WIDTH = 9, FLAG_WIDTH = 22 };

void print_overview(const struct command *commands, size_t count)
{
    print_line("crtheap: a fast heap, and a leak checker, for unmodified Windows programs");
    print_line("%s", "");
    print_line("Usage:");
    for (size_t i = 0; i < count; i++)
        print_line("  crtheap %s %s", commands[i].name, commands[i].usage);
    print_line("  crtheap --help | --version");
    print_line("%s", "");
    print_line("Commands:");
    for (size_t i = 0; i < count; i++)
        print_line("  %-*s%s", COMMAND_WIDTH, commands[i].name, commands[i].summary);
    print_line("%s", "");
    print_line("'crtheap COMMAND --help' lists a command's options.");
}

static void print_option(const struct option_row *row)
{
    char *letter = row->letter ? format("-%c, ", row->letter) : format("%s", "");
    char *flag = !row->value       ? format("%s--%s", letter, row->name)
                 : row->bare_value ? format("%s--%s[=%s]", letter, row->name, row->value)
                                   : format("%s--%s %s", letter, row->name, row->value);
    print_line("  %-*s%s", FLAG_WIDTH, flag, row->help);
    free(flag);
    free(letter);
}

static void print_exit_codes(void)
{
    print_line("If crtheap itself fails it prints one line and exits with:");
    print_line("  %-4d bad command line or option     %-4d a DLL, or a .NET-only or ARM image", EXIT_USAGE,
               EXIT_UNSUPPORTED);
    print_line("  %-4d already patched                %-4d the system refused", EXIT_ALREADY_PATCHED,
               EXIT_SYSTEM_ERROR);
    print_line("  %-4d cannot write the output        %-4d not a PE file, truncated or damaged",
               EXIT_CANNOT_WRITE, EXIT_BAD_IMAGE);
    print_line("  %-4d a file of crtheap is missing   %-4d cannot find or read the file",
               EXIT_INCOMPLETE_INSTALL, EXIT_CANNOT_READ);
}

void print_command_help(const struct command *command)
{
    print_line("Usage: crtheap %s %s", command->name, command->usage);
    print_line("%s", "");
    print_line("%s", command->summary);
    for (const char *const *line = command->details; *line; line++)
        print_line("%s", *line);
    print_line("%s", "");
    print_line("Options:");
    for (const struct option_row *row = option_table; row < option_table + OPTION_COUNT; row++) {
        if (row->help && (row->scopes & command->scope))
            print_option(row);
    }
    if (command->starts_program)
        print_line("The variable " OPTIONS_VARIABLE " may hold options too; flags override it.");
    print_line("%s", "");
    print_exit_codes();
}
