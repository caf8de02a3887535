/* A trace file: TRACE_MAGIC, then the heap calls of one program, from all its threads, in order. */
#pragma once

#include <stdint.h>

#define TRACE_MAGIC "crtheap trace 1\n"
#define TRACE_MAGIC_SIZE (sizeof TRACE_MAGIC - 1)

/* Tells the recorder where to write. */
#define TRACE_PATH_VARIABLE L"CRTHEAP_BENCH_TRACE"

/* Recording stops after this many calls. */
enum { TRACE_MAX_EVENTS = 2000000 };

enum trace_call { TRACE_MALLOC, TRACE_CALLOC, TRACE_REALLOC, TRACE_FREE };

enum { TRACE_CALL_BITS = 2, TRACE_SLOT_BITS = 30 };

#define TRACE_CALL_MASK ((1U << TRACE_CALL_BITS) - 1)
#define TRACE_SLOT_MASK ((1U << TRACE_SLOT_BITS) - 1)

/* A slot stands for a block from its allocation to its free, and is then used again. */
struct trace_event {
    uint32_t call : TRACE_CALL_BITS;
    uint32_t slot : TRACE_SLOT_BITS;
    uint32_t size; /* at least 1, except in a free */
};
