/* The store that keeps each call stack once. Lock-free; nothing is ever removed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "check/arena.h"

/* Only the atomic fields and `groups` change once a stack can be found. The addresses are followed by an
 * image id for each: equal addresses are another stack when another DLL has been loaded there. */
struct stack {
    uint32_t next; /* in the same bucket */
    uint32_t hash;
    _Atomic uint32_t generation; /* the images_generation at which the image ids were last found right */
    uint32_t groups;             /* the census's own */
    uint8_t depth;
    bool exact;          /* the first address is an instruction's own, not a return address */
    atomic_bool written; /* to the findings stream */
    uintptr_t addresses[];
};

/* Returns the stack's id, or 0 for an empty stack and when there is no memory. */
uint32_t stacks_intern(const uintptr_t *addresses, size_t depth, bool exact);

/* Whether any value is a stack's id. */
bool stacks_contain(uint32_t id);

static inline struct stack *stacks_at(uint32_t id)
{
    return arena_at(id);
}

static inline uint16_t *stack_image_ids(struct stack *stack)
{
    return (uint16_t *)(stack->addresses + stack->depth);
}
