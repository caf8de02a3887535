#include "redirect/fast_layer.h"

#include <string.h>

#include "api/blocks.h"
#include "api/fast.h"
#include "api/new_handler.h"
#include "base/attributes.h"
#include "cxx/std_handler.h"
#include "redirect/attribution.h"
#include "redirect/settings.h"
#include "redirect/tolerant.h"

enum function {
    MALLOC,
    CALLOC,
    MSIZE,
    CALL_NEW_HANDLER,
    SET_NEW_HANDLER,
    QUERY_NEW_HANDLER,
    REALLOC,
    FREE,
    NEW,
    NEW_ARRAY,
    DELETE_SCALAR,
    DELETE_ARRAY,
    FUNCTION_COUNT,
};

#ifdef _WIN64
#define DECORATED(x64, x86) x64
#else
#define DECORATED(x64, x86) x86
#endif

/* Under cdecl a function may ignore arguments, so the forms that add a file and line need nothing more. */
static const struct {
    const char *name;
    enum function function;
} exports[] = {
    {"malloc", MALLOC},
    {"calloc", CALLOC},
    {"realloc", REALLOC},
    {"free", FREE},
    {"_msize", MSIZE},
    {"_malloc_base", MALLOC},
    {"_calloc_base", CALLOC},
    {"_realloc_base", REALLOC},
    {"_free_base", FREE},
    {"_callnewh", CALL_NEW_HANDLER},
    {"_set_new_handler", SET_NEW_HANDLER},
    {"_query_new_handler", QUERY_NEW_HANDLER},
    {DECORATED("??2@YAPEAX_K@Z", "??2@YAPAXI@Z"), NEW},
    {DECORATED("??_U@YAPEAX_K@Z", "??_U@YAPAXI@Z"), NEW_ARRAY},
    {DECORATED("??3@YAXPEAX@Z", "??3@YAXPAX@Z"), DELETE_SCALAR},
    {DECORATED("??_V@YAXPEAX@Z", "??_V@YAXPAX@Z"), DELETE_ARRAY},
    {DECORATED("??2@YAPEAX_KHPEBDH@Z", "??2@YAPAXIHPBDH@Z"), NEW},
    {DECORATED("??_U@YAPEAX_KHPEBDH@Z", "??_U@YAPAXIHPBDH@Z"), NEW_ARRAY},
};

/* The runtimes' own functions. Written before the runtime is marked as captured. */
static struct originals {
    const void *addresses[COUNT_OF(exports)];
    void *(*realloc)(void *block, size_t size);
    void (*free)(void *block);
    size_t (*msize)(void *block);
    void *(*new)(size_t size);
} originals[RUNTIME_COUNT];

NOINLINE static void *allocate(size_t size, bool zeroed, const void *caller, size_t index)
{
    struct block_request request = {.size = size, .zeroed = zeroed};
    struct call call = call_from(caller, FAMILY_MALLOC);
    void *block;
    do {
        block = size <= BLOCK_MAX_SIZE ? blocks_allocate(&request, &call) : NULL;
    } while (unlikely(block == NULL) && (tolerant_release_all() || runtime_rescues(&runtimes[index], size)));
    return block;
}

NOINLINE static void *slow_malloc(size_t size, const void *caller, size_t index)
{
    void *block = direct_malloc(size);
    return likely(block != NULL) ? block : allocate(size, false, caller, index);
}

NOINLINE static void *slow_calloc(size_t count, size_t size, const void *caller, size_t index)
{
    void *block = direct_calloc(count, size);
    if (likely(block != NULL))
        return block;
    size_t total;
    return allocate(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, true, caller, index);
}

NOINLINE static void release(void *block, const void *caller, size_t index, enum block_family family)
{
    if (blocks_owns(block)) {
        blocks_free(block, CALL(caller, family));
        return;
    }
    const void *outer = attribute_to(caller);
    originals[index].free(block);
    attribute_to(outer);
}

NOINLINE static void slow_free(void *block, const void *caller, size_t index)
{
    if (unlikely(!direct_free(block)))
        release(block, caller, index, FAMILY_MALLOC);
}

NOINLINE static void slow_delete(void *block, const void *caller, size_t index, enum block_family family)
{
    if (unlikely(!direct_free(block)))
        release(block, caller, index, family);
}

NOINLINE static void *slow_realloc(void *block, size_t size, const void *caller, size_t index)
{
    void *resized = direct_realloc(block, size);
    if (likely(resized != NULL))
        return resized;
    if (block == NULL)
        return allocate(size, false, caller, index);
    if (size == 0) {
        slow_free(block, caller, index);
        return NULL;
    }
    if (!blocks_owns(block)) {
        const void *outer = attribute_to(caller);
        resized = originals[index].realloc(block, size);
        attribute_to(outer);
        return resized;
    }

    struct block_request request = {.size = size};
    struct call call = call_from(caller, FAMILY_MALLOC);
    do {
        resized = size <= BLOCK_MAX_SIZE ? blocks_resize(block, &request, &call) : NULL;
    } while (unlikely(resized == NULL) && runtime_rescues(&runtimes[index], size));
    return resized;
}

/* Runtimes differ in how operator new fails, and each throws its own bad_alloc, so failing is left to them.
 */
NOINLINE static void *slow_new(size_t size, const void *caller, size_t index, enum block_family family)
{
    void *block = direct_malloc(size);
    if (likely(block != NULL))
        return block;
    if (size > BLOCK_MAX_SIZE)
        return originals[index].new(size);
    struct call call = call_from(caller, family);
    block = blocks_allocate(&(struct block_request){.size = size}, &call);
    if (likely(block != NULL))
        return block;
    attribution_repeat_failure(true);
    block = originals[index].new(size);
    attribution_repeat_failure(false);
    return block;
}

#define DEFINE_OPERATORS(index, form, family)                                           \
    static void *new_##form##_##index(size_t size)                                      \
    {                                                                                   \
        void *block = fast_malloc(size);                                                \
        return likely(block != NULL) ? block : slow_new(size, CALLER(), index, family); \
    }                                                                                   \
    static void delete_##form##_##index(void *block)                                    \
    {                                                                                   \
        if (unlikely(!fast_free(block)))                                                \
            slow_delete(block, CALLER(), index, family);                                \
    }

#define DEFINE_REPLACEMENTS(index)                                                             \
    static void *malloc_##index(size_t size)                                                   \
    {                                                                                          \
        void *block = fast_malloc(size);                                                       \
        return likely(block != NULL) ? block : slow_malloc(size, CALLER(), index);             \
    }                                                                                          \
    static void free_##index(void *block)                                                      \
    {                                                                                          \
        if (unlikely(!fast_free(block)))                                                       \
            slow_free(block, CALLER(), index);                                                 \
    }                                                                                          \
    static void *calloc_##index(size_t count, size_t size)                                     \
    {                                                                                          \
        void *block = fast_calloc(count, size);                                                \
        return likely(block != NULL) ? block : slow_calloc(count, size, CALLER(), index);      \
    }                                                                                          \
    static void *realloc_##index(void *block, size_t size)                                     \
    {                                                                                          \
        void *resized = fast_realloc(block, size);                                             \
        return likely(resized != NULL) ? resized : slow_realloc(block, size, CALLER(), index); \
    }                                                                                          \
    static size_t msize_##index(void *block)                                                   \
    {                                                                                          \
        size_t size = fast_msize(block);                                                       \
        return likely(size != 0) ? size : originals[index].msize(block);                       \
    }                                                                                          \
    static int call_new_handler_##index(size_t size)                                           \
    {                                                                                          \
        return runtime_call_new_handler(&runtimes[index], size);                               \
    }                                                                                          \
    DEFINE_OPERATORS(index, scalar, FAMILY_NEW)                                                \
    DEFINE_OPERATORS(index, array, FAMILY_NEW_ARRAY)

#define LIST_REPLACEMENTS(index)                       \
    {                                                  \
        [MALLOC] = malloc_##index,                     \
        [CALLOC] = calloc_##index,                     \
        [MSIZE] = msize_##index,                       \
        [CALL_NEW_HANDLER] = call_new_handler_##index, \
        [SET_NEW_HANDLER] = crt_set_new_handler,       \
        [QUERY_NEW_HANDLER] = crt_query_new_handler,   \
        [REALLOC] = realloc_##index,                   \
        [FREE] = free_##index,                         \
        [NEW] = new_scalar_##index,                    \
        [NEW_ARRAY] = new_array_##index,               \
        [DELETE_SCALAR] = delete_scalar_##index,       \
        [DELETE_ARRAY] = delete_array_##index,         \
    },

EACH_RUNTIME(DEFINE_REPLACEMENTS)
static const void *const replacements[RUNTIME_COUNT][FUNCTION_COUNT] = {EACH_RUNTIME(LIST_REPLACEMENTS)};

static bool is_wanted(const struct runtime *runtime, enum function function)
{
    switch (function) {
    case CALL_NEW_HANDLER:
    case SET_NEW_HANDLER:
    case QUERY_NEW_HANDLER:
        return runtime->loses_handler;
    case REALLOC:
    case FREE:
    case DELETE_SCALAR:
    case DELETE_ARRAY:
        /* Tolerant frees are left to the runtime layer, so that the fast path need not ask about them. */
        return !redirect_settings.tolerant;
    default:
        return true;
    }
}

static const void *original_of(const struct originals *own, enum function function)
{
    size_t entry = 0;
    while (exports[entry].function != function)
        entry++;
    return own->addresses[entry];
}

void fast_layer_prepare(const struct runtime *runtime)
{
    struct originals *own = &originals[runtime_index(runtime)];
    for (size_t entry = 0; entry < COUNT_OF(exports); entry++) {
        bool wanted = is_wanted(runtime, exports[entry].function);
        own->addresses[entry] = wanted ? host_own_export(runtime->base, exports[entry].name) : NULL;
    }
    own->realloc = original_of(own, REALLOC);
    own->free = original_of(own, FREE);
    own->msize = original_of(own, MSIZE);
    own->new = original_of(own, NEW);
    attribution_prepare(runtime);
}

/* A runtime may export several operators at one address, so only a name can tell their families apart. */
static bool is_meant(size_t entry, const char *name)
{
    return name != NULL ? strcmp(name, exports[entry].name) == 0 : exports[entry].function < NEW;
}

/* Wine's msvcp140 keeps its own pointer to the _set_new_handler that loses its argument. */
static bool is_broken_std_set_new_handler(const void *address, const char *name)
{
    if (name == NULL || strcmp(name, "?set_new_handler@std@@YAP6AXXZP6AXXZ@Z") != 0)
        return false;
    const void *library = host_module_at(address);
    const struct runtime *runtime = runtime_holding(host_runtime_of(library));
    return runtime != NULL && runtime->loses_handler && host_is_wine_builtin(library);
}

const void *fast_layer_replacement(const void *address, const char *name)
{
    const struct runtime *runtime = runtime_holding(address);
    if (runtime == NULL)
        return is_broken_std_set_new_handler(address, name) ? std_set_new_handler : NULL;
    size_t index = runtime_index(runtime);
    for (size_t entry = 0; entry < COUNT_OF(exports); entry++) {
        if (originals[index].addresses[entry] == address && is_meant(entry, name))
            return replacements[index][exports[entry].function];
    }
    return attribution_wrapper(runtime, address);
}
