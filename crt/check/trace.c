#include "check/trace.h"

#include "base/attributes.h"
#include "base/bits.h"
#include "check/findings.h"
#include "check/images.h"
#include "check/pages.h"
#include "check/stacks.h"
#include "check/teb.h"
#include "check/unwind.h"
#include "os/thread_slot.h"

/* A walk is a chain of loads that each wait for the last. Most calls repeat a recent stack, and to prove that
 * takes only loads that do not: so each thread remembers its last walks, by where they began. */
struct memo {
    const void *stack_base;
    uint32_t generation; /* of the images */
    uint32_t stack;
    size_t count;
    uint16_t offsets[TRAIL_CAPACITY]; /* in words above the anchor */
    uintptr_t values[TRAIL_CAPACITY];
};

enum { WAYS = 4, SET_BITS = 6, SETS = 1 << SET_BITS };

struct memo_set {
    const uintptr_t *anchors[WAYS]; /* the frame of trace_from_caller; NULL for an unused way */
    const void *callers[WAYS];
    size_t next_way;
    struct memo memos[WAYS];
};

/* Stands for the sets of a thread that has ended, which nobody would free. */
static struct memo_set no_more_memos;

THREAD_SLOT struct memo_set *trace_memos;

size_t trace_depth;

static COLD const void *first_foreign_caller(void)
{
    const struct image *self = images_find((uintptr_t)&trace_depth);
    void *callers[UNWIND_MAX_SKIPPED];
    size_t count = RtlCaptureStackBackTrace(0, COUNT_OF(callers), callers, NULL);
    for (size_t i = 0; i < count; i++)
        if (images_find((uintptr_t)callers[i]) != self)
            return callers[i];
    return NULL;
}

static struct memo_set *set_for(struct memo_set *sets, const uintptr_t *anchor, const void *caller)
{
    return &sets[hash_to_bits((uint32_t)((uintptr_t)anchor + (uintptr_t)caller), SET_BITS)];
}

static void remember(const uintptr_t *anchor, const void *caller, const struct unwind_trail *trail,
                     uint32_t stack)
{
    struct memo_set *sets = thread_slot_get(trace_memos);
    if (sets == NULL && thread_has_slots()) {
        sets = pages_alloc(SETS * sizeof *sets);
        thread_slot_set(trace_memos, sets);
    }
    if (sets == NULL || sets == &no_more_memos)
        return;
    struct memo_set *set = set_for(sets, anchor, caller);
    size_t way = set->next_way++ % WAYS;
    struct memo *memo = &set->memos[way];
    *memo = (struct memo){.stack_base = current_tib()->StackBase,
                          .generation = load_acquire(&images_generation),
                          .stack = stack};
    set->anchors[way] = NULL;
    for (size_t i = 0; i < trail->count; i++) {
        ptrdiff_t offset = trail->words[i] - anchor;
        if (offset > (ptrdiff_t)UINT16_MAX)
            return;
        if (offset >= 0) { /* the rest are in the frames of this very call */
            memo->offsets[memo->count] = (uint16_t)offset;
            memo->values[memo->count++] = *trail->words[i];
        }
    }
    set->anchors[way] = anchor;
    set->callers[way] = caller;
}

static NOINLINE uint32_t walk(const uintptr_t *anchor, const void *caller)
{
    const void *first = likely(caller != NULL) ? caller : first_foreign_caller();
    if (first == NULL)
        return 0;
    uintptr_t addresses[FINDINGS_MAX_FRAMES];
    struct unwind_trail trail;
    uint32_t stack =
        stacks_intern(addresses, unwind_from_caller(first, addresses, trace_depth, &trail), false);
    if (trail.count != 0 && trail.count <= TRAIL_CAPACITY)
        remember(anchor, caller, &trail, stack);
    return stack;
}

ALWAYS_INLINE bool still_holds(const struct memo *memo, const uintptr_t *anchor)
{
    if (memo->stack_base != current_tib()->StackBase || memo->generation != load_acquire(&images_generation))
        return false;
    uintptr_t difference = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < memo->count; i++)
        difference |= anchor[memo->offsets[i]] ^ memo->values[i];
    return difference == 0;
}

NOINLINE uint32_t trace_from_caller(const void *caller)
{
    /* Asking for it gives this function a frame pointer, and so puts the caller's above the anchor. */
    const uintptr_t *anchor = __builtin_frame_address(0);
    struct memo_set *sets = thread_slot_get(trace_memos);
    if (likely(sets != NULL && sets != &no_more_memos)) {
        const struct memo_set *set = set_for(sets, anchor, caller);
        for (size_t way = 0; way < WAYS; way++)
            if (set->anchors[way] == anchor && set->callers[way] == caller &&
                still_holds(&set->memos[way], anchor))
                return set->memos[way].stack;
    }
    volatile uint32_t stack = walk(anchor, caller); /* not a tail call: this frame is part of the trail */
    return stack;
}

void trace_thread_exit(void)
{
    struct memo_set *sets = thread_slot_get(trace_memos);
    thread_slot_set(trace_memos, &no_more_memos);
    if (sets != &no_more_memos)
        pages_free(sets, SETS * sizeof *sets);
}

uint32_t trace_from_context(const CONTEXT *context)
{
    uintptr_t addresses[FINDINGS_MAX_FRAMES];
    return stacks_intern(addresses, unwind_from_context(context, addresses, trace_depth), true);
}
