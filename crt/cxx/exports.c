/*
 * The exported operators, built like api/exports.c: an inline fast path, then a tail call. The caller pops
 * the arguments, so a function here also serves the forms that add a nothrow_t or an alignment it ignores.
 */
#include "api/contract.h"
#include "api/fast.h"
#include "cxx/operators.h"

#include <crtheap.h>

typedef void *new_fn(size_t size, size_t alignment, const struct call *call);

ALWAYS_INLINE void *new_beyond_fast_path(new_fn *allocate, enum block_family family, size_t size,
                                         size_t alignment, const void *caller)
{
    void *block = family_is_aligned(family) ? direct_aligned_malloc(size, alignment, 0) : direct_malloc(size);
    return likely(block != NULL) ? block : allocate(size, alignment, CALL(caller, family));
}

ALWAYS_INLINE void delete_beyond_fast_path(enum block_family family, void *block, bool sized, size_t size,
                                           const void *caller)
{
    if (likely(family_is_aligned(family) ? direct_aligned_free(block) : direct_free(block)))
        return;
    struct call call = call_from(caller, family);
    call.sized = sized;
    call.stated_size = size;
    cxx_delete(block, &call);
}

/* Each operator has a slow path of its own, so that on x86 the tail call needs no room for more arguments. */
#define DEFINE_NEW(name, allocate, family)                                  \
    static NOINLINE void *slow_##name(size_t size, const void *caller)      \
    {                                                                       \
        return new_beyond_fast_path(allocate, family, size, 0, caller);     \
    }                                                                       \
    void *name(size_t size)                                                 \
    {                                                                       \
        void *block = fast_malloc(size);                                    \
        return likely(block != NULL) ? block : slow_##name(size, CALLER()); \
    }

#define DEFINE_ALIGNED_NEW(name, allocate, family)                                       \
    static NOINLINE void *slow_##name(size_t size, size_t alignment, const void *caller) \
    {                                                                                    \
        return new_beyond_fast_path(allocate, family, size, alignment, caller);          \
    }                                                                                    \
    void *name(size_t size, size_t alignment)                                            \
    {                                                                                    \
        void *block = fast_aligned_malloc(size, alignment);                              \
        return likely(block != NULL) ? block : slow_##name(size, alignment, CALLER());   \
    }

/* Only the debug heap looks at a stated size. Dropping it spares x86 a register. */
#define DEFINE_DELETES(name, family)                                                       \
    static NOINLINE void slow_##name(void *block, const void *caller)                      \
    {                                                                                      \
        delete_beyond_fast_path(family, block, false, 0, caller);                          \
    }                                                                                      \
    void name(void *block)                                                                 \
    {                                                                                      \
        if (unlikely(!fast_free(block)))                                                   \
            slow_##name(block, CALLER());                                                  \
    }                                                                                      \
    static NOINLINE void slow_##name##_sized(void *block, size_t size, const void *caller) \
    {                                                                                      \
        delete_beyond_fast_path(family, block, true, size, caller);                        \
    }                                                                                      \
    void name##_sized(void *block, size_t size)                                            \
    {                                                                                      \
        if (likely(fast_free(block)))                                                      \
            return;                                                                        \
        if (SHORTCUTS)                                                                     \
            slow_##name(block, CALLER());                                                  \
        else                                                                               \
            slow_##name##_sized(block, size, CALLER());                                    \
    }

DEFINE_NEW(operator_new, cxx_new, FAMILY_NEW)
DEFINE_NEW(operator_new_nothrow, cxx_new_nothrow, FAMILY_NEW)
DEFINE_NEW(operator_new_array, cxx_new, FAMILY_NEW_ARRAY)
DEFINE_NEW(operator_new_array_nothrow, cxx_new_nothrow, FAMILY_NEW_ARRAY)

DEFINE_ALIGNED_NEW(operator_new_aligned, cxx_new, FAMILY_ALIGNED_NEW)
DEFINE_ALIGNED_NEW(operator_new_aligned_nothrow, cxx_new_nothrow, FAMILY_ALIGNED_NEW)
DEFINE_ALIGNED_NEW(operator_new_array_aligned, cxx_new, FAMILY_ALIGNED_NEW_ARRAY)
DEFINE_ALIGNED_NEW(operator_new_array_aligned_nothrow, cxx_new_nothrow, FAMILY_ALIGNED_NEW_ARRAY)

DEFINE_DELETES(operator_delete, FAMILY_NEW)
DEFINE_DELETES(operator_delete_array, FAMILY_NEW_ARRAY)
DEFINE_DELETES(operator_delete_aligned, FAMILY_ALIGNED_NEW)
DEFINE_DELETES(operator_delete_array_aligned, FAMILY_ALIGNED_NEW_ARRAY)

static enum block_family family_of(unsigned form)
{
    if (form & CRTHEAP_FORM_ALIGNED)
        return form & CRTHEAP_FORM_ARRAY ? FAMILY_ALIGNED_NEW_ARRAY : FAMILY_ALIGNED_NEW;
    return form & CRTHEAP_FORM_ARRAY ? FAMILY_NEW_ARRAY : FAMILY_NEW;
}

static NOINLINE void *slow_crtheap_new(size_t size, size_t alignment, unsigned form, const void *caller)
{
    return new_beyond_fast_path(api_try_new, family_of(form), size, alignment, caller);
}

void *crtheap_new(size_t size, size_t alignment, unsigned form, const void *caller)
{
    void *block =
        unlikely(form & CRTHEAP_FORM_ALIGNED) ? fast_aligned_malloc(size, alignment) : fast_malloc(size);
    return likely(block != NULL) ? block : slow_crtheap_new(size, alignment, form, caller);
}

static NOINLINE void slow_crtheap_delete(void *block, size_t size, unsigned form, const void *caller)
{
    delete_beyond_fast_path(family_of(form), block, form & CRTHEAP_FORM_SIZED, size, caller);
}

void crtheap_delete(void *block, size_t size, unsigned form, const void *caller)
{
    if (unlikely(!fast_free(block)))
        slow_crtheap_delete(block, size, form, caller);
}
