/* Slot sizes: every multiple of GRANULE up to 16 granules, then eight to each doubling. */
#pragma once

#include "base/attributes.h"
#include "base/bits.h"

enum {
    GRANULE_SHIFT = sizeof(void *) == 8 ? 4 : 3,
    GRANULE = 1 << GRANULE_SHIFT,
    CLASS_STEP_SHIFT = 3,
    CLASS_STEPS = 1 << CLASS_STEP_SHIFT,
    SMALL_MAX = 1024, /* the inline paths end here */
    SLOT_MAX_SHIFT = 17,
    SLOT_MAX = 1 << SLOT_MAX_SHIFT, /* anything more is a large block */
    CLASS_COUNT = (SLOT_MAX_SHIFT - GRANULE_SHIFT - CLASS_STEP_SHIFT + 1) * CLASS_STEPS,
};

/* Macros, so that the table below is built from the same formula. `last` is the size less one. */
#define CLASS_SHIFT(last) ((31U ^ (unsigned)__builtin_clz((last) | CLASS_STEPS * GRANULE)) - CLASS_STEP_SHIFT)
#define CLASS_OF(last) ((CLASS_SHIFT(last) - GRANULE_SHIFT) * CLASS_STEPS + ((last) >> CLASS_SHIFT(last)))

/* Indexed by (size - 1) / GRANULE. */
extern const uint8_t small_classes[];

/* `size` is 1 to SLOT_MAX. If it is a multiple of a power of two, so is its class's slot size. */
ALWAYS_INLINE unsigned class_of(size_t size)
{
    return CLASS_OF((unsigned)size - 1);
}

static inline size_t class_slot_size(unsigned size_class)
{
    if (size_class < CLASS_STEPS)
        return (size_t)(size_class + 1) << GRANULE_SHIFT;
    return (size_t)(CLASS_STEPS + size_class % CLASS_STEPS + 1)
           << (size_class / CLASS_STEPS - 1 + GRANULE_SHIFT);
}
