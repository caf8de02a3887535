#include "report/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 256 * 1024, FIRST_CAPACITY = 8, USUAL_TEXT = 256 };

struct arena_chunk {
    struct arena_chunk *next;
    max_align_t contents[];
};

static void *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = size < PTRDIFF_MAX ? calloc(1, sizeof(*chunk) + size) : NULL;
    if (!chunk) {
        (void)fputs("crtheap: there is not enough memory to write the report\n", stderr);
        exit(EXIT_FAILURE);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->contents;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > CHUNK_SIZE / 4)
        return add_chunk(arena, size);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size >= arena->left) {
        arena->next = add_chunk(arena, CHUNK_SIZE);
        arena->left = CHUNK_SIZE;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    return memcpy(arena_alloc(arena, size + 1), bytes, size);
}

char *arena_print(struct arena *arena, const char *format, ...)
{
    char usual[USUAL_TEXT];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(usual, sizeof(usual), format, arguments);
    va_end(arguments);
    if (length < sizeof(usual))
        return arena_copy(arena, usual, length);

    char *text = arena_alloc(arena, length + 1);
    va_start(arguments, format);
    (void)vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){0};
}

void list_add(struct arena *arena, struct list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : FIRST_CAPACITY;
        void **items = (void **)arena_alloc(arena, list->capacity * sizeof(*items));
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

void list_sort(struct list *list, int (*compare)(const void *, const void *))
{
    if (list->count > 1)
        qsort((void *)list->items, list->count, sizeof(*list->items), compare);
}
