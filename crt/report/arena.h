/* Memory that lives as long as a report and is released with it. No request fails: without memory the
 * command says so and ends. */
#pragma once

#include "base/attributes.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

/* All zero is an empty arena. */
struct arena {
    struct arena_chunk *chunks;
    char *next;
    size_t left;
};

/* Pointers in the order in which they were added. All zero is an empty list. */
struct list {
    void **items;
    size_t count;
    size_t capacity;
};

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy with a zero byte after it. */
char *arena_copy(struct arena *arena, const void *bytes, size_t size);

char *arena_print(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_release(struct arena *arena);

void list_add(struct arena *arena, struct list *list, void *item);
void list_sort(struct list *list, int (*compare)(const void *, const void *));
