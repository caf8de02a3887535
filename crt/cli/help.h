/* Prints help from the tables of commands and options. */
#pragma once

#include "cli/commands.h"

void print_overview(const struct command *commands, size_t count);
void print_command_help(const struct command *command);
