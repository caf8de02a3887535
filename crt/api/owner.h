/* One attempt at an operation on a plain block, in whichever heap holds it. Private to crt/api. */
#pragma once

#include "api/blocks.h"
#include "api/host.h"

struct owned_block {
    void *start;
    const struct host_heap *heap; /* NULL when the block is ours */
};

/* False, after the diagnosis, if `block` is neither in our memory nor a block of any runtime. */
bool owner_find(void *block, enum block_action action, const struct call *call, struct owned_block *owned);

/* Diagnoses a pointer that is in no heap. */
void owner_reject(const void *pointer, enum block_action action, const struct call *call);

/* As in api/blocks.h. A foreign block stays in its heap. */
size_t owner_size(const struct owned_block *block, const struct call *call);
void *owner_resize(const struct owned_block *block, size_t size, bool zeroed, const struct call *call);
bool owner_expand(const struct owned_block *block, size_t size, const struct call *call);
void owner_free(const struct owned_block *block, const struct call *call);
