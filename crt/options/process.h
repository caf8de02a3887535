/* The options of this process: those that were injected or patched into it, and over them CRTHEAP_OPTIONS. */
#pragma once

#include "options/options.h"

/* The most that options take as text, in bytes: far above real use, and within what a command line holds. */
enum { OPTIONS_TEXT_CAPACITY = 30000 };

/* Parsed on the first call. A bad option is named on standard error and ends the process. */
const struct options *process_options(void);

/* The same as text, for a child process. */
const char *process_options_text(void);
