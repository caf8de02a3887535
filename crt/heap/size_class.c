#include "heap/size_class.h"

/* `last` is a size less one. */
#define CLASS_SHIFT(last) ((31U ^ (unsigned)__builtin_clz((last) | CLASS_STEPS * GRANULE)) - CLASS_STEP_SHIFT)
#define CLASS_OF(last) ((CLASS_SHIFT(last) - GRANULE_SHIFT) * CLASS_STEPS + ((last) >> CLASS_SHIFT(last)))

#define CLASSES_1(at, step) (uint8_t)CLASS_OF((unsigned)(at) * (step))
#define CLASSES_4(at, step) \
    CLASSES_1(at, step), CLASSES_1((at) + 1, step), CLASSES_1((at) + 2, step), CLASSES_1((at) + 3, step)
#define CLASSES_16(at, step) \
    CLASSES_4(at, step), CLASSES_4((at) + 4, step), CLASSES_4((at) + 8, step), CLASSES_4((at) + 12, step)
#define CLASSES_64(at, step)                                                        \
    CLASSES_16(at, step), CLASSES_16((at) + 16, step), CLASSES_16((at) + 32, step), \
        CLASSES_16((at) + 48, step)
#define CLASSES_256(at, step)                                                        \
    CLASSES_64(at, step), CLASSES_64((at) + 64, step), CLASSES_64((at) + 128, step), \
        CLASSES_64((at) + 192, step)

const uint8_t small_classes[] = {CLASSES_64(0, GRANULE), CLASSES_64(64, GRANULE)};
const uint8_t medium_classes[] = {CLASSES_256(0, MEDIUM_STEP), CLASSES_256(256, MEDIUM_STEP),
                                  CLASSES_256(512, MEDIUM_STEP), CLASSES_256(768, MEDIUM_STEP)};

_Static_assert(sizeof small_classes >= SMALL_MAX / GRANULE && sizeof medium_classes == SLOT_MAX / MEDIUM_STEP,
               "the tables cover every size");
