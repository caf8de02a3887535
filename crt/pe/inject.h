/* Makes a heap DLL the first import of a process that was created suspended and has not run yet. */
#pragma once

#include <stddef.h>

/* The values are also the exit codes of `crtheap inject`, above a base. */
typedef enum {
    PE_INJECT_OK,
    PE_INJECT_UNSUPPORTED,
    PE_INJECT_NO_DLL,
    PE_INJECT_NO_COMMAND,
    PE_INJECT_UNUSABLE_PATH,
    PE_INJECT_FAILED,
} pe_inject_status;

/* Keeps a command that fails in some other way, or crashes and exits with 0, from passing for success. */
enum { PE_INJECT_EXIT_BASE = 100 };

/* `dll` is a bare file name, found by pe_locate for the process's architecture. `options` is in the syntax of
 * CRTHEAP_OPTIONS. A 32-bit caller cannot write to a 64-bit process and runs the x64 command to do it.
 * After a failure the process is unchanged and may still be resumed. */
pe_inject_status pe_inject(void *process, const wchar_t *dll, const char *options);

/* The cause, as a phrase. */
const char *pe_inject_problem(pe_inject_status status);
