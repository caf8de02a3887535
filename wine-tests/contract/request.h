/* One call of an allocating or resizing function, whose name tells which arguments it takes. */
#pragma once

#include "contract/probe.h"

struct request {
    enum standing standing;
    size_t old; /* the size of the block to pass in; 0 passes NULL */
    size_t count, size, alignment, offset;
    int mode;
    int retries;                      /* how often the new handler asks for another attempt */
    size_t old_alignment, old_offset; /* when the old block was made with other arguments */
};

void probe_function(const char *name, const struct request *requests, size_t count);
