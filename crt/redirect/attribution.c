#include "redirect/attribution.h"

#include "base/attributes.h"
#include "debug/block.h"
#include "os/thread_slot.h"

/* Each is cdecl, takes at most five integers or pointers, and returns one. */
/* clang-format off */
#define EACH_WRAPPED(X, index)                                                                               \
    X(index, _strdup) X(index, _wcsdup) X(index, _mbsdup) X(index, _recalloc) X(index, _expand)              \
    X(index, _aligned_malloc) X(index, _aligned_realloc) X(index, _aligned_recalloc)                         \
    X(index, _aligned_offset_malloc) X(index, _aligned_offset_realloc) X(index, _aligned_offset_recalloc)    \
    X(index, _getcwd) X(index, _wgetcwd) X(index, _getdcwd) X(index, _wgetdcwd)                              \
    X(index, _fullpath) X(index, _wfullpath) X(index, _tempnam) X(index, _wtempnam)                          \
    X(index, _dupenv_s) X(index, _wdupenv_s)
/* clang-format on */

#define NUMBER(index, name) WRAPPED##name,
#define SPELL(index, name) #name,

enum { EACH_WRAPPED(NUMBER, 0) WRAPPED_COUNT };
static const char *const names[WRAPPED_COUNT] = {EACH_WRAPPED(SPELL, 0)};

typedef size_t wrapped_fn(size_t, size_t, size_t, size_t, size_t);
static wrapped_fn *originals[RUNTIME_COUNT][WRAPPED_COUNT];

/* The return address of the wrapped call that this thread is in. It is never followed, so it does no harm if
 * an exception leaves it behind. */
THREAD_SLOT const void *attributed_caller = NULL;

/* Not NULL while this thread's next request is to fail. */
THREAD_SLOT const void *repeated_failure = NULL;

const void *attribute_to(const void *caller)
{
    const void *previous = thread_slot_get(attributed_caller);
    thread_slot_set(attributed_caller, caller);
    return previous;
}

NOINLINE static size_t call_for(const void *caller, wrapped_fn *original, const size_t arguments[])
{
    const void *outer = attribute_to(caller);
    size_t result = original(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    attribute_to(outer);
    return result;
}

#define DEFINE_WRAPPER(index, name)                                                            \
    static size_t wrap_##index##name(size_t a, size_t b, size_t c, size_t d, size_t e)         \
    {                                                                                          \
        return call_for(CALLER(), originals[index][WRAPPED##name], (size_t[]){a, b, c, d, e}); \
    }
#define DEFINE_WRAPPERS(index) EACH_WRAPPED(DEFINE_WRAPPER, index)
#define LIST_WRAPPER(index, name) wrap_##index##name,
#define LIST_WRAPPERS(index) {EACH_WRAPPED(LIST_WRAPPER, index)},

EACH_RUNTIME(DEFINE_WRAPPERS)
static wrapped_fn *const wrappers[RUNTIME_COUNT][WRAPPED_COUNT] = {EACH_RUNTIME(LIST_WRAPPERS)};

void attribution_prepare(const struct runtime *runtime)
{
    for (size_t wrapped = 0; wrapped < WRAPPED_COUNT; wrapped++)
        originals[runtime_index(runtime)][wrapped] = host_own_export(runtime->base, names[wrapped]);
}

const void *attribution_wrapper(const struct runtime *runtime, const void *address)
{
    size_t index = runtime_index(runtime);
    for (size_t wrapped = 0; wrapped < WRAPPED_COUNT; wrapped++) {
        if ((const void *)originals[index][wrapped] == address)
            return wrappers[index][wrapped];
    }
    return NULL;
}

struct call attributed_call(const void *inside)
{
    const void *caller = thread_slot_get(attributed_caller);
    if (caller != NULL)
        return call_from(caller, FAMILY_MALLOC);
    struct call call = call_from(inside, FAMILY_ANY);
    call.typed = true;
    call.block_type = USE_CRT;
    return call;
}

void attribution_repeat_failure(bool repeating)
{
    thread_slot_set(repeated_failure, repeating ? names : NULL);
}

bool attribution_has_failed_already(void)
{
    bool repeating = thread_slot_get(repeated_failure) != NULL;
    if (repeating)
        attribution_repeat_failure(false);
    return repeating;
}
