// Puts all of a g++ program's operators new and delete on crtheap.dll or crtheapd.dll, whichever it links.
// Compile this file into the program, or #include it from one source file.
//
// The DLLs' own operators have MSVC names and throw MSVC exceptions, which g++ cannot catch. These use
// libstdc++'s new handler and throw its std::bad_alloc.
#include <cstdlib>
#include <new>

#include "../crtheap.h"
#ifdef _DEBUG
#include "../crtdbg.h"
#endif

#define CRTHEAP_CALLER __builtin_return_address(0)

namespace crtheap_operators
{
// Early, before any constructor can hand a block to a shared libstdc++.
__attribute__((constructor(101))) static void share()
{
    crtheap_share_with_libstdcxx();
}

// After a failed attempt.
template <class Attempt> __attribute__((noinline)) static void *retry(Attempt attempt)
{
    while (std::new_handler handler = std::get_new_handler()) {
        handler();
        if (void *block = attempt())
            return block;
    }
    return nullptr;
}

template <class Attempt> static void *or_throw(Attempt attempt)
{
    void *block = attempt();
    if (__builtin_expect(block == nullptr, 0))
        block = retry(attempt);
    if (block != nullptr)
        return block;
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    std::abort();
#endif
}

template <class Attempt> static void *or_null(Attempt attempt) noexcept
{
    if (void *block = attempt())
        return block;
#ifdef __cpp_exceptions
    try {
        return retry(attempt);
    } catch (...) {
        return nullptr;
    }
#else
    return retry(attempt);
#endif
}

struct request {
    std::size_t size, alignment;
    unsigned form;
    const void *caller;

    void *operator()() const
    {
        return crtheap_new(size, alignment, form, caller);
    }
};
} // namespace crtheap_operators

#define CRTHEAP_NEW(policy, alignment, form) \
    crtheap_operators::policy(               \
        crtheap_operators::request{size, static_cast<std::size_t>(alignment), form, CRTHEAP_CALLER})

// Never inlined, so that the return address is that of the new or delete expression.
#define CRTHEAP_OPERATOR __attribute__((noinline))

CRTHEAP_OPERATOR void *operator new(std::size_t size)
{
    return CRTHEAP_NEW(or_throw, 0, CRTHEAP_FORM_PLAIN);
}

CRTHEAP_OPERATOR void *operator new(std::size_t size, const std::nothrow_t &) noexcept
{
    return CRTHEAP_NEW(or_null, 0, CRTHEAP_FORM_PLAIN);
}

CRTHEAP_OPERATOR void operator delete(void *block) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_PLAIN, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete(void *block, const std::nothrow_t &) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_PLAIN, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete(void *block, std::size_t size) noexcept
{
    crtheap_delete(block, size, CRTHEAP_FORM_SIZED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void *operator new[](std::size_t size)
{
    return CRTHEAP_NEW(or_throw, 0, CRTHEAP_FORM_ARRAY);
}

CRTHEAP_OPERATOR void *operator new[](std::size_t size, const std::nothrow_t &) noexcept
{
    return CRTHEAP_NEW(or_null, 0, CRTHEAP_FORM_ARRAY);
}

CRTHEAP_OPERATOR void operator delete[](void *block) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete[](void *block, const std::nothrow_t &) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete[](void *block, std::size_t size) noexcept
{
    crtheap_delete(block, size, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_SIZED, CRTHEAP_CALLER);
}

#ifdef __cpp_aligned_new

CRTHEAP_OPERATOR void *operator new(std::size_t size, std::align_val_t alignment)
{
    return CRTHEAP_NEW(or_throw, alignment, CRTHEAP_FORM_ALIGNED);
}

CRTHEAP_OPERATOR void *operator new(std::size_t size, std::align_val_t alignment,
                                    const std::nothrow_t &) noexcept
{
    return CRTHEAP_NEW(or_null, alignment, CRTHEAP_FORM_ALIGNED);
}

CRTHEAP_OPERATOR void operator delete(void *block, std::align_val_t) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ALIGNED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete(void *block, std::align_val_t, const std::nothrow_t &) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ALIGNED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete(void *block, std::size_t size, std::align_val_t) noexcept
{
    crtheap_delete(block, size, CRTHEAP_FORM_ALIGNED | CRTHEAP_FORM_SIZED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void *operator new[](std::size_t size, std::align_val_t alignment)
{
    return CRTHEAP_NEW(or_throw, alignment, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_ALIGNED);
}

CRTHEAP_OPERATOR void *operator new[](std::size_t size, std::align_val_t alignment,
                                      const std::nothrow_t &) noexcept
{
    return CRTHEAP_NEW(or_null, alignment, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_ALIGNED);
}

CRTHEAP_OPERATOR void operator delete[](void *block, std::align_val_t) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_ALIGNED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete[](void *block, std::align_val_t, const std::nothrow_t &) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_ALIGNED, CRTHEAP_CALLER);
}

CRTHEAP_OPERATOR void operator delete[](void *block, std::size_t size, std::align_val_t) noexcept
{
    crtheap_delete(block, size, CRTHEAP_FORM_ARRAY | CRTHEAP_FORM_ALIGNED | CRTHEAP_FORM_SIZED,
                   CRTHEAP_CALLER);
}

#endif

#ifdef _DEBUG

// The forms of <crtdbg.h>.
void *operator new(std::size_t size, int type, const char *file, int line)
{
    return crtheap_operators::or_throw([=] { return crtheap_debug_new(size, false, type, file, line); });
}

CRTHEAP_OPERATOR void operator delete(void *block, int, const char *, int) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_PLAIN, CRTHEAP_CALLER);
}

void *operator new(std::size_t size, const char *file, int line)
{
    return crtheap_operators::or_throw(
        [=] { return crtheap_debug_new(size, false, _NORMAL_BLOCK, file, line); });
}

CRTHEAP_OPERATOR void operator delete(void *block, const char *, int) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_PLAIN, CRTHEAP_CALLER);
}

void *operator new[](std::size_t size, int type, const char *file, int line)
{
    return crtheap_operators::or_throw([=] { return crtheap_debug_new(size, true, type, file, line); });
}

CRTHEAP_OPERATOR void operator delete[](void *block, int, const char *, int) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY, CRTHEAP_CALLER);
}

void *operator new[](std::size_t size, const char *file, int line)
{
    return crtheap_operators::or_throw(
        [=] { return crtheap_debug_new(size, true, _NORMAL_BLOCK, file, line); });
}

CRTHEAP_OPERATOR void operator delete[](void *block, const char *, int) noexcept
{
    crtheap_delete(block, 0, CRTHEAP_FORM_ARRAY, CRTHEAP_CALLER);
}

#endif

#undef CRTHEAP_CALLER
#undef CRTHEAP_NEW
#undef CRTHEAP_OPERATOR
