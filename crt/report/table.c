#include "report/table.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 16, HALF_WORD_BITS = 32 };

struct table_entry {
    struct table_entry *next;
    void *value;
    size_t hash;
    size_t size;
    unsigned char key[];
};

/* FNV-1a, folded so that the low bits depend on the whole key. */
static size_t hash_of(const unsigned char *key, size_t size)
{
    const uint64_t offset_basis = 0xCBF29CE484222325;
    const uint64_t prime = 0x100000001B3;
    uint64_t hash = offset_basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ key[i]) * prime;
    return (size_t)(hash ^ (hash >> HALF_WORD_BITS));
}

static struct table_entry **bucket_of(const struct table *table, size_t hash)
{
    return &table->buckets[hash & (table->capacity - 1)];
}

static void link_entry(struct table *table, struct table_entry *entry)
{
    struct table_entry **bucket = bucket_of(table, entry->hash);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(struct arena *arena, struct table *table)
{
    struct table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->buckets = (struct table_entry **)arena_alloc(arena, table->capacity * sizeof(void *));
    for (size_t i = 0; i < old.capacity; i++) {
        while (old.buckets[i]) {
            struct table_entry *entry = old.buckets[i];
            old.buckets[i] = entry->next;
            link_entry(table, entry);
        }
    }
}

void **table_slot(struct arena *arena, struct table *table, const void *key, size_t size)
{
    if (table->count == table->capacity)
        grow(arena, table);
    size_t hash = hash_of(key, size);
    for (struct table_entry *entry = *bucket_of(table, hash); entry; entry = entry->next) {
        if (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0)
            return &entry->value;
    }
    struct table_entry *entry = arena_alloc(arena, sizeof(*entry) + size);
    entry->hash = hash;
    entry->size = size;
    memcpy(entry->key, key, size);
    link_entry(table, entry);
    table->count++;
    return &entry->value;
}
