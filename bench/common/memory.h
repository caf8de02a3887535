/* What memory this process uses, leaving out the benchmark's own tables. */
#pragma once

#include <stddef.h>

struct memory_peaks {
    double working_set, commit; /* bytes */
};

/* Zeroed and resident, straight from the OS, so that it favours no heap. It is never freed. */
void *allocate_table(size_t count, size_t size);

/* The bytes of committed pages that are private, or that are writable parts of an image. */
double committed_bytes(void);

/* Call before loading the heap, which then never hears of the watching thread. */
void start_watching_memory(void);
struct memory_peaks stop_watching_memory(void);
