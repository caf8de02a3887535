/* The command's own failures, as listed in docs/command.md. They keep clear of the codes that programs
 * commonly use, and fit in the 8 bits that a Unix shell sees. */
#pragma once

#include "options/options.h"

enum exit_code {
    EXIT_USAGE = OPTIONS_EXIT_CODE,
    EXIT_ALREADY_PATCHED = 121,
    EXIT_CANNOT_WRITE = 122,
    EXIT_INCOMPLETE_INSTALL = 123,
    EXIT_UNSUPPORTED = 124,
    EXIT_SYSTEM_ERROR = 125,
    EXIT_BAD_IMAGE = 126,
    EXIT_CANNOT_READ = 127,
};
