/* A C runtime for crt/api to talk to. Its heap is the test's own malloc, and it fails the test on misuse. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { FAKE_STDERR_CAPACITY = 512 };

struct fake_host {
    bool is_wine;
    bool refuses_resizing;
    int (*new_handler)(size_t size);

    int error; /* errno */
    int invalid_calls;
    size_t live_blocks;
    char printed[FAKE_STDERR_CAPACITY];
};

extern struct fake_host host;

/* A CMocka set-up function. It also makes faults return, and aligned blocks native again. */
int fake_host_reset(void **state);

void *fake_host_malloc(size_t size);

/* Lays a block out as the runtime's _aligned_offset_malloc does, over any malloc. */
void *fake_host_aligned_malloc(void *(*allocate)(size_t), size_t size, size_t alignment, size_t offset);

/* What the runtime's _aligned_free would release, and what its _aligned_msize would subtract. */
void *fake_host_aligned_base(void *block);
size_t fake_host_padding(size_t alignment, size_t offset);
