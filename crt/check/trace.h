/* Captures the calling thread's stack and returns its id in the stack store, or 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <windows.h>

/* At most FINDINGS_MAX_FRAMES. Set before the first capture. */
extern size_t trace_depth;

/* From the return address `caller` outwards; for NULL, from the first one outside this DLL. */
uint32_t trace_from_caller(const void *caller);

uint32_t trace_from_context(const CONTEXT *context);

/* Frees what this thread remembers. It may go on capturing, more slowly. */
void trace_thread_exit(void);
