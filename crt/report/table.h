/* A hash table from byte strings to pointers. */
#pragma once

#include "report/arena.h"

/* All zero is an empty table. `capacity` is zero or a power of two, and `count <= capacity`. */
struct table {
    struct table_entry **buckets;
    size_t capacity;
    size_t count;
};

/* Where the key's value is kept, for as long as the arena lives. A new key is copied, and its value is NULL.
 */
void **table_slot(struct arena *arena, struct table *table, const void *key, size_t size);
