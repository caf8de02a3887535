// A g++ program with <crtheap/operators.cpp>.
// usage: gcc_program [redirect | late | leak | <misuse>]
#include "operators/checks.h"

#include <cstdio>
#include <cstring>
#include <malloc.h>
#include <new>
#include <string>
#include <windows.h>
#ifdef _DEBUG
#include <crtdbg.h>
#endif

namespace
{
int failures;
constexpr size_t size = 1000;
constexpr std::align_val_t wide{128};

template <class Function> Function *in_libstdcxx(const char *name)
{
    auto *found = reinterpret_cast<void *>(GetProcAddress(GetModuleHandleA("libstdc++-6.dll"), name));
    CHECK(found != nullptr);
    return reinterpret_cast<Function *>(found);
}

// Wine's heap survives a wrong pointer, so both heaps' blocks are counted.
size_t runtime_blocks()
{
    auto *walk = reinterpret_cast<int (*)(_HEAPINFO *)>(
        reinterpret_cast<void *>(GetProcAddress(GetModuleHandleA("msvcrt.dll"), "_heapwalk")));
    size_t count = 0;
    for (_HEAPINFO entry = {}; walk(&entry) == _HEAPOK;)
        count += entry._useflag == _USEDENTRY;
    return count;
}

void cross_operators()
{
    const bool is_64 = sizeof(size_t) > sizeof(unsigned);
    auto *their_new = in_libstdcxx<void *(size_t)>(is_64 ? "_Znwy" : "_Znwj");
    auto *their_aligned_new = in_libstdcxx<void *(size_t, std::align_val_t)>(is_64 ? "_ZnwySt11align_val_t"
                                                                                   : "_ZnwjSt11align_val_t");
    operator delete(their_new(size), size);
    operator delete(their_aligned_new(size, wide), wide);
    in_libstdcxx<void(void *)>("_ZdlPv")(operator new(size));
    in_libstdcxx<void(void *)>("_ZdaPv")(operator new[](size));
    in_libstdcxx<void(void *, std::align_val_t)>("_ZdlPvSt11align_val_t")(operator new(size, wide), wide);
}

// The constructor from iterators and the destructor are compiled here; append is in the library.
void cross_strings()
{
    const char text[size] = "text";
    std::string grown(text, text + size);
    grown.append(size * size, 'x');
    CHECK(grown.back() == 'x' && std::strcmp(grown.c_str(), text) == 0);
}

void balanced(void (*work)())
{
    size_t ours = live_blocks(), theirs = runtime_blocks();
    work();
    CHECK(live_blocks() == ours && runtime_blocks() == theirs);
}

// Twice, so that a library which comes back is also met.
void cross_with_late_libstdcxx()
{
    for (int round = 0; round < 2; round++) {
        HMODULE library = LoadLibraryA("libstdc++-6.dll");
        balanced(cross_operators);
        CHECK(FreeLibrary(library) && GetModuleHandleA("libstdc++-6.dll") == nullptr);
    }
}

void misuse(const std::string &name)
{
    if (name == "delete-array")
        operator delete(used(operator new[](size)));
    else if (name == "free-new")
        free(used(operator new(size)));
    else if (name == "wrong-size")
        operator delete(used(operator new(size)), size - 1);
    else if (name == "delete-aligned")
        operator delete(used(operator new(size, wide)));
}

#ifdef _DEBUG
struct Refuses {
    Refuses()
    {
        throw 0;
    }
};

void debug_forms()
{
    delete used(new (_CLIENT_BLOCK, __FILE__, __LINE__) int);
    delete[] used(new (__FILE__, __LINE__) int[2]);
    CHECK(throws<int>([] { used(new (_NORMAL_BLOCK, __FILE__, __LINE__) Refuses); }));
    CHECK(throws<int>([] { used(new (_NORMAL_BLOCK, __FILE__, __LINE__) Refuses[2]); }));
    CHECK(throws<int>([] { used(new (__FILE__, __LINE__) Refuses); }));
    CHECK(throws<int>([] { used(new (__FILE__, __LINE__) Refuses[2]); }));
    CHECK(throws<std::bad_alloc>([] { used(operator new(huge, __FILE__, __LINE__)); }));
}

void leak()
{
    used(new (_NORMAL_BLOCK, "leaky.cpp", 7) char[size]);
    _CrtDumpMemoryLeaks();
}
#endif
} // namespace

void check(bool passed, const char *text, int line)
{
    if (!passed)
        std::printf("failed at line %d: %s\n", line, text);
    failures += !passed;
}

int main(int count, char **arguments)
{
    const std::string request = count > 1 ? arguments[1] : "";
    const bool is_shared = GetModuleHandleA("libstdc++-6.dll") != nullptr;
    std::printf("libstdc++ is %s\n", is_shared ? "shared" : "static");
    if (request == "redirect")
        CHECK(crtheap_redirect());
    misuse(request);
    if (request == "late")
        cross_with_late_libstdcxx();

    // The first exception makes lasting allocations.
    CHECK(throws<int>([] { throw 0; }));
    check_language();
    balanced(cross_strings);
    if (is_shared)
        balanced(cross_operators);
#ifdef _DEBUG
    balanced(debug_forms);
    if (request == "leak")
        leak();
#endif
    std::puts(failures == 0 ? "all passed" : "some failed");
    return failures;
}
