#include "heap/size_class.h"

#define CLASSES_1(granule) (uint8_t)CLASS_OF((unsigned)(granule) << GRANULE_SHIFT)
#define CLASSES_4(at) CLASSES_1(at), CLASSES_1((at) + 1), CLASSES_1((at) + 2), CLASSES_1((at) + 3)
#define CLASSES_16(at) CLASSES_4(at), CLASSES_4((at) + 4), CLASSES_4((at) + 8), CLASSES_4((at) + 12)
#define CLASSES_64(at) CLASSES_16(at), CLASSES_16((at) + 16), CLASSES_16((at) + 32), CLASSES_16((at) + 48)

const uint8_t small_classes[] = {CLASSES_64(0), CLASSES_64(64)};

_Static_assert(sizeof small_classes >= SMALL_MAX / GRANULE, "the table covers every small size");
