// The debug operators under their MSVC names, and a hook that throws. Each block but the last is released,
// and that one wrongly.
#include "msvc/client.h"

#include <crtdbg.h>

namespace
{
struct Throws {
    Throws()
    {
        throw 1;
    }
};

void print_block(void *block, unsigned size)
{
    int line = 0;
    _CrtIsMemoryBlock(block, size, nullptr, nullptr, &line);
    print_number(static_cast<size_t>(_CrtReportBlockType(block)));
    print(":");
    print_number(static_cast<size_t>(line));
    print(" ");
}

template <typename Action> void print_if_thrown(Action action)
{
    try {
        action();
    } catch (int) {
        print("thrown ");
    } catch (const std::bad_alloc &) {
        print("bad_alloc ");
    }
}
} // namespace

// NOLINTBEGIN(clang-analyzer-unix.*, clang-analyzer-cplusplus.*): misuse is the point
int client_main()
{
    char *scalars[] = {new (_CLIENT_BLOCK, "a.cpp", 1) char, new ("a.cpp", 2) char};
    char *arrays[] = {new (_CLIENT_BLOCK, "a.cpp", 3) char[5], new ("a.cpp", 4) char[5]};
    for (int i = 0; i < 2; i++) {
        print_block(scalars[i], 1);
        print_block(arrays[i], 5);
        delete scalars[i];
        delete[] arrays[i];
    }
    print_if_thrown([] { new (_CLIENT_BLOCK, "a.cpp", 5) Throws; });
    print_if_thrown([] { new (_CLIENT_BLOCK, "a.cpp", 6) Throws[2]; });
    print_if_thrown([] { new ("a.cpp", 7) Throws; });
    print_if_thrown([] { new ("a.cpp", 8) Throws[2]; });
    print_if_thrown([] { operator new(SIZE_MAX / 2, _NORMAL_BLOCK, "a.cpp", 9); });

    // As Boost.Test does.
    _CrtSetReportHook([](int, char *, int *) -> int { throw 1; });
    char *overrun = static_cast<char *>(malloc(1));
    overrun[1] = 0;
    print_if_thrown([=] { free(overrun); });
    print_if_thrown([] { _CrtCheckMemory(); });
    print_if_thrown([] { _ASSERT(false); });
    overrun[1] = '\xFD';
    free(overrun);
    _CrtSetReportHook(nullptr);

    print(_CrtDumpMemoryLeaks() ? "leaks" : "clean");
    operator delete(operator new[](1, "a.cpp", 10));
    return 0;
}
// NOLINTEND(clang-analyzer-unix.*, clang-analyzer-cplusplus.*)
