/* Writes this process's findings file. Takes no lock, so it works in a crash and while the process ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "check/findings.h"

/* Creates the file in `folder`. On failure the last error says why. */
bool stream_open(const wchar_t *folder);

/* Writes the finding after any stack and module that it is the first to name. */
void stream_write_finding(const struct findings_finding *finding);

/* Writes the last record and closes the file. */
void stream_close(const struct findings_end *end);

/* Removes the closed file. */
void stream_delete(void);
