/* Slot sizes: every multiple of GRANULE up to 16 granules, then eight to each doubling. */
#pragma once

#include "base/attributes.h"
#include "base/bits.h"

enum {
    GRANULE_SHIFT = sizeof(void *) == 8 ? 4 : 3,
    GRANULE = 1 << GRANULE_SHIFT,
    CLASS_STEP_SHIFT = 3,
    CLASS_STEPS = 1 << CLASS_STEP_SHIFT,
    SMALL_MAX = 1024, /* up to here, a state byte alone holds the size of a new block */
    SLOT_MAX_SHIFT = 17,
    SLOT_MAX = 1 << SLOT_MAX_SHIFT, /* anything more is a large block */
    CLASS_COUNT = (SLOT_MAX_SHIFT - GRANULE_SHIFT - CLASS_STEP_SHIFT + 1) * CLASS_STEPS,
};

/* Above SMALL_MAX the slot sizes are multiples of this. */
enum { MEDIUM_STEP = SMALL_MAX / CLASS_STEPS };

extern const uint8_t small_classes[];
extern const uint8_t medium_classes[];

ALWAYS_INLINE unsigned small_class_of(size_t size)
{
    return small_classes[(size - 1) / GRANULE];
}

ALWAYS_INLINE unsigned medium_class_of(size_t size)
{
    return medium_classes[(size - 1) / MEDIUM_STEP];
}

/* `size` is 1 to SLOT_MAX. If it is a multiple of a power of two, so is its class's slot size. */
ALWAYS_INLINE unsigned class_of(size_t size)
{
    return size <= SMALL_MAX ? small_class_of(size) : medium_class_of(size);
}

static inline size_t class_slot_size(unsigned size_class)
{
    if (size_class < CLASS_STEPS)
        return (size_t)(size_class + 1) << GRANULE_SHIFT;
    return (size_t)(CLASS_STEPS + size_class % CLASS_STEPS + 1)
           << (size_class / CLASS_STEPS - 1 + GRANULE_SHIFT);
}
