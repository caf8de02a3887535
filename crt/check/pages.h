/* Memory that the leak scan must not read: the checker's own tables, and the stacks of finished threads.
 * Each such allocation carries a sign at its lowest committed address. The OS zeroes pages that it hands out
 * again, so a sign cannot outlive its memory, and no list has to be kept. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pages_sign {
    uintptr_t seal;
    const void *companion; /* a finished thread's environment block, which is just as stale */
};

/* Zeroed memory straight from the OS, aligned to a cache line, or NULL. */
void *pages_alloc(size_t size);
void pages_free(void *memory, size_t size);

void pages_sign(void *lowest, const void *companion);

/* The sign at the start of a readable region, or NULL. */
const struct pages_sign *pages_sign_at(const void *lowest);
