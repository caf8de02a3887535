/* Starts a program with a heap DLL as its first import, and waits for it. */
#pragma once

#include <windows.h>

#include "cli/commands.h"

/* Returns true with the program's exit code. Returns false with the command's own, once it has printed the
 * cause; none of the program's code has run then. */
bool launch(const struct invocation *call, const wchar_t *dll, int *exit_code);

/* The options as CRTHEAP_OPTIONS holds them; NULL, once it has printed the cause, when they are too long. */
char *options_as_text(const struct options *options);

/* One of our standard handles, fit for a STARTUPINFO: Windows passes on only those that can be inherited. */
HANDLE inheritable_stream(DWORD which);
