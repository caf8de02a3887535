/* The cases of the allocating and resizing functions. */
#include "contract/request.h"

static const struct request malloc_cases[] = {
    {.size = 0},
    {.size = 1},
    {.size = 100},
    {.size = 3000000},
    {.size = HUGE_SIZE},
    {.size = HUGE_SIZE, .mode = 1},
    {.size = HUGE_SIZE, .mode = 1, .retries = 3},
    {.size = MAXREQ, .mode = 1},
    {.size = MAXREQ + 1},
    {QUIRK, .size = MAXREQ + 1, .mode = 1},
    {QUIRK, .size = SIZE_MAX, .mode = 1},
};

static const struct request calloc_cases[] = {
    {.count = 0, .size = 0},
    {.count = 0, .size = SIZE_MAX},
    {.count = SIZE_MAX, .size = 0},
    {.count = 7, .size = 33},
    {.count = 2, .size = HUGE_SIZE / 2},
    {.count = 2, .size = HUGE_SIZE / 2, .mode = 1, .retries = 2},
    {.count = 1, .size = MAXREQ, .mode = 1},
    {QUIRK, .count = 1, .size = MAXREQ + 1, .mode = 1},
    {.count = 2, .size = HALF},
    {.count = HALF + 8, .size = 2},
    {QUIRK, .count = 2, .size = HALF + 8, .mode = 1},
};

static const struct request realloc_cases[] = {
    {.size = 0},
    {.size = 100},
    {.size = HUGE_SIZE, .mode = 1},
    {.old = 100, .size = 0, .mode = 1},
    {.old = 100, .size = 10},
    {.old = 100, .size = 100},
    {.old = 100, .size = 3000000},
    {.old = 3000000, .size = 100},
    {.old = 100, .size = HUGE_SIZE},
    {.old = 100, .size = HUGE_SIZE, .mode = 1, .retries = 2},
    {.old = 100, .size = MAXREQ, .mode = 1},
    {.old = 100, .size = MAXREQ + 1},
    {QUIRK, .old = 100, .size = MAXREQ + 1, .mode = 1},
};

static const struct request recalloc_cases[] = {
    {.count = 0, .size = 0},
    {.count = 7, .size = 33},
    {.count = 2, .size = HALF},
    {.old = 100, .count = 0, .size = 5},
    {.old = 100, .count = 5, .size = 0},
    {.old = 100, .count = 2, .size = 5},
    {.old = 100, .count = 1, .size = 101},
    {.old = 100, .count = 7, .size = 100},
    {.old = 100, .count = 2, .size = HUGE_SIZE / 2},
    {.old = 100, .count = 2, .size = HUGE_SIZE / 2, .mode = 1, .retries = 2},
    {QUIRK, .old = 100, .count = 1, .size = MAXREQ + 1, .mode = 1},
    {.old = 100, .count = 2, .size = HALF},
    {.old = 100, .count = 2, .size = HALF + 8},
};

static const struct request expand_cases[] = {
    {.size = 10},
    {.size = SIZE_MAX},
    {.old = 100, .size = 100},
    {.old = 100, .size = 10},
    {QUIRK, .old = 100, .size = 0},
    {.old = 100, .size = HUGE_SIZE, .mode = 1},
    {.old = 100, .size = MAXREQ + 1, .mode = 1},
};

static const struct request aligned_malloc_cases[] = {
    {.size = 100, .alignment = 1},
    {.size = 100, .alignment = 2},
    {.size = 100, .alignment = 16},
    {.size = 100, .alignment = 4096},
    {.size = 100, .alignment = 4194304},
    {QUIRK, .size = 0, .alignment = 64},
    {.size = 100, .alignment = 0},
    {.size = 100, .alignment = 3},
    {.size = 100, .alignment = 48},
    {.size = SIZE_MAX, .alignment = 3},
    {.size = HUGE_SIZE, .alignment = 64},
    {.size = HUGE_SIZE, .alignment = 64, .mode = 1, .retries = 2},
    {QUIRK, .size = MAXREQ, .alignment = 64, .mode = 1},
    {.size = MAXREQ + 1, .alignment = 64},
    {.size = SIZE_MAX, .alignment = 64},
    {.size = HALF, .alignment = HALF},
};

static const struct request aligned_offset_malloc_cases[] = {
    {.size = 100, .alignment = 64},
    {.size = 100, .alignment = 64, .offset = 1},
    {.size = 100, .alignment = 64, .offset = 8},
    {.size = 100, .alignment = 16, .offset = 99},
    {.size = 100, .alignment = 1, .offset = 3},
    {.size = 100, .alignment = 64, .offset = 100},
    {.size = 100, .alignment = 64, .offset = SIZE_MAX},
    {.size = 0, .alignment = 64},
    {.size = 0, .alignment = 64, .offset = 1},
    {.size = 100, .alignment = 0, .offset = 8},
    {.size = 100, .alignment = 24, .offset = 8},
    {.size = HUGE_SIZE, .alignment = 64, .offset = 5, .mode = 1},
    {.size = SIZE_MAX, .alignment = 64, .offset = 5},
};

/* Shared by the four aligned resizing functions. An offset counts only for those that take one. */
static const struct request aligned_resize_cases[] = {
    {.count = 1, .size = 100, .alignment = 64, .offset = 5},
    {QUIRK, .count = 1, .size = 0, .alignment = 64},
    {.count = 1, .size = 100, .alignment = 3, .offset = 5},
    {.old = 100, .count = 1, .size = 0, .alignment = 64, .offset = 5},
    {QUIRK, .old = 100, .count = 1, .size = 0, .alignment = 3, .offset = 5, .old_alignment = 64,
     .old_offset = 5},
    {.old = 100, .count = 1, .size = 20, .alignment = 64, .offset = 5},
    {.old = 100, .count = 1, .size = 101, .alignment = 64, .offset = 5},
    {.old = 100, .count = 1, .size = 700, .alignment = 64, .offset = 5},
    {.old = 100, .count = 1, .size = 3000000, .alignment = 4096, .offset = 5},
    {.old = 100, .count = 1, .size = 200, .alignment = 3, .offset = 5, .old_alignment = 64, .old_offset = 5},
    {.old = 100, .count = 1, .size = 200, .alignment = 0, .offset = 5, .old_alignment = 64, .old_offset = 5},
    {.old = 100, .count = 1, .size = HUGE_SIZE, .alignment = 64, .offset = 5},
    {.old = 100, .count = 1, .size = HUGE_SIZE, .alignment = 64, .offset = 5, .mode = 1, .retries = 2},
    {.old = 100, .count = 1, .size = SIZE_MAX, .alignment = 64, .offset = 5},
};

static const struct request aligned_realloc_cases[] = {
    {QUIRK, .old = 100, .size = 300, .alignment = 65536, .old_alignment = 16},
    {QUIRK, .old = 100, .size = 300, .alignment = 16, .old_alignment = 65536},
};

static const struct request aligned_offset_realloc_cases[] = {
    {.old = 100, .size = 5, .alignment = 64, .offset = 5},
    {QUIRK, .old = 100, .size = 300, .alignment = 64, .offset = 13, .old_alignment = 64, .old_offset = 5},
};

static const struct request aligned_recalloc_cases[] = {
    {.old = 100, .count = 0, .size = 5, .alignment = 64},
    {.old = 100, .count = 7, .size = 100, .alignment = 64},
    {.count = 2, .size = HALF + 8, .alignment = 64},
    {.old = 100, .count = 2, .size = HALF + 8, .alignment = 64},
};

static const struct request aligned_offset_recalloc_cases[] = {
    {.old = 100, .count = 1, .size = 5, .alignment = 64, .offset = 5},
    {.old = 100, .count = 2, .size = HALF + 8, .alignment = 64, .offset = 5},
};

#define PROBE(function, cases) probe_function(function, cases, sizeof(cases) / sizeof((cases)[0]))

void probe_requests(void)
{
    PROBE("malloc", malloc_cases);
    PROBE("_malloc_base", malloc_cases);
    PROBE("calloc", calloc_cases);
    PROBE("_calloc_base", calloc_cases);
    PROBE("realloc", realloc_cases);
    PROBE("_realloc_base", realloc_cases);
    PROBE("_recalloc", recalloc_cases);
    PROBE("_expand", expand_cases);
    PROBE("_aligned_malloc", aligned_malloc_cases);
    PROBE("_aligned_offset_malloc", aligned_offset_malloc_cases);
    PROBE("_aligned_realloc", aligned_resize_cases);
    PROBE("_aligned_realloc", aligned_realloc_cases);
    PROBE("_aligned_offset_realloc", aligned_resize_cases);
    PROBE("_aligned_offset_realloc", aligned_offset_realloc_cases);
    PROBE("_aligned_recalloc", aligned_resize_cases);
    PROBE("_aligned_recalloc", aligned_recalloc_cases);
    PROBE("_aligned_offset_recalloc", aligned_resize_cases);
    PROBE("_aligned_offset_recalloc", aligned_offset_recalloc_cases);
}
