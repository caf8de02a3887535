#include "check/stacks.h"

#include "base/attributes.h"
#include "base/bits.h"
#include "check/images.h"

enum { BUCKET_BITS = 18, HASH_BITS = 32 };

static _Atomic uint32_t buckets[1 << BUCKET_BITS];

static uint32_t hash_of(const uintptr_t *addresses, size_t depth)
{
    const unsigned rotation = 5;
    uint32_t hash = 0;
    for (size_t i = 0; i < depth; i++)
        hash = (hash << rotation | hash >> (HASH_BITS - rotation)) + (uint32_t)addresses[i];
    return hash;
}

static _Atomic uint32_t *bucket_for(uint32_t hash)
{
    return &buckets[hash_to_bits(hash, BUCKET_BITS)];
}

static uint16_t image_id_of(uintptr_t address)
{
    const struct image *image = images_find(address);
    return image != NULL ? (uint16_t)image->record.id : 0;
}

static COLD bool has_same_images(struct stack *stack, uint32_t generation)
{
    for (size_t i = 0; i < stack->depth; i++)
        if (stack_image_ids(stack)[i] != image_id_of(stack->addresses[i]))
            return false;
    store_relaxed(&stack->generation, generation);
    return true;
}

ALWAYS_INLINE bool matches(struct stack *stack, const uintptr_t *addresses, size_t depth, bool exact)
{
    if (stack->depth != depth || stack->exact != exact)
        return false;
    uintptr_t difference = 0;
    for (size_t i = 0; i < depth; i++)
        difference |= stack->addresses[i] ^ addresses[i];
    uint32_t generation = load_acquire(&images_generation);
    return difference == 0 &&
           (likely(load_relaxed(&stack->generation) == generation) || has_same_images(stack, generation));
}

static COLD uint32_t create(const uintptr_t *addresses, size_t depth, bool exact, uint32_t hash)
{
    uint32_t id = arena_alloc(sizeof(struct stack) + depth * (sizeof(uintptr_t) + sizeof(uint16_t)));
    if (id == 0)
        return 0;
    struct stack *stack = stacks_at(id);
    stack->hash = hash;
    stack->depth = (uint8_t)depth;
    stack->exact = exact;
    store_relaxed(&stack->generation, load_acquire(&images_generation));
    for (size_t i = 0; i < depth; i++) {
        stack->addresses[i] = addresses[i];
        stack_image_ids(stack)[i] = image_id_of(addresses[i]);
    }
    return id;
}

uint32_t stacks_intern(const uintptr_t *addresses, size_t depth, bool exact)
{
    if (depth == 0)
        return 0;
    uint32_t hash = hash_of(addresses, depth);
    _Atomic uint32_t *bucket = bucket_for(hash);
    uint32_t first = load_acquire(bucket);
    uint32_t created = 0;
    do {
        for (uint32_t id = first; id != 0; id = stacks_at(id)->next)
            if (stacks_at(id)->hash == hash && matches(stacks_at(id), addresses, depth, exact))
                return id;
        created = created != 0 ? created : create(addresses, depth, exact, hash);
        if (created == 0)
            return 0;
        stacks_at(created)->next = first;
    } while (!atomic_compare_exchange_strong(bucket, &first, created));
    return created;
}

bool stacks_contain(uint32_t id)
{
    if (id == 0 || !arena_contains(id))
        return false;
    uint32_t member = load_acquire(bucket_for(stacks_at(id)->hash));
    while (member != 0 && member != id)
        member = stacks_at(member)->next;
    return member != 0;
}
