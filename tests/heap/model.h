/* What the engine has promised about a set of blocks, and random calls that hold it to those promises.
 * A broken promise prints its cause and aborts, since it may be found on any thread or under the fuzzer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct model_block {
    unsigned char *start; /* NULL for an empty place */
    size_t size;
    unsigned char fill;
};

struct model {
    struct model_block *blocks;
    size_t capacity;
    size_t size_max;
    size_t alignment_max;
    bool may_fail; /* whether a request may come back NULL */
    bool alone;    /* whether no other thread is allocating, so that a freed address stays free */
};

#define EXPECT(condition) model_expect(condition, #condition, __FILE__, __LINE__)
void model_expect(bool holds, const char *condition, const char *file, int line);

uint64_t next_random(uint64_t *state);

/* Every power of two up to `size_max` is about as likely as another. */
size_t random_size(uint64_t choice, size_t size_max);

/* As users call: the inline path first. */
void *engine_alloc(size_t size);
void engine_free(void *block);

struct model model_create(size_t capacity, size_t size_max);

/* Makes the one call that `choice` encodes. */
void model_step(struct model *model, uint64_t choice);
void model_run(struct model *model, uint64_t *seed, size_t steps);

/* Checks the size and the bytes of every block. */
void model_check(const struct model *model);

/* Also checks that a walk lists exactly these blocks. */
void model_check_whole_heap(const struct model *model);

size_t model_live_bytes(const struct model *model);

/* Frees every block. */
void model_destroy(struct model *model);
