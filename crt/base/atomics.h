/* Short names for C11 loads and stores. An atomic access written any other way is sequentially consistent. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#define load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define store_relaxed(object, value) atomic_store_explicit(object, value, memory_order_relaxed)
#define load_acquire(object) atomic_load_explicit(object, memory_order_acquire)
#define store_release(object, value) atomic_store_explicit(object, value, memory_order_release)

/* Keeps a high-water mark. */
static inline void raise_to(_Atomic size_t *mark, size_t value)
{
    size_t seen = load_relaxed(mark);
    while (seen < value && !atomic_compare_exchange_weak(mark, &seen, value))
        continue;
}

/* Pushes a node on a stack that is only ever emptied whole, or never, so that reuse of a node is harmless. */
#define atomic_push(head, node)                                       \
    do {                                                              \
        __typeof__(node) old_head = load_relaxed(head);               \
        do                                                            \
            (node)->next = old_head;                                  \
        while (!atomic_compare_exchange_weak(head, &old_head, node)); \
    } while (0)
