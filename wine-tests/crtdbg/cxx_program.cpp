// usage: crtdbg_cxx <mode>. Written as for Visual Studio; prints "survived" if the mode returns.
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>

#include <cstdlib>
#include <iostream>
#include <locale>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <windows.h>

#define DEBUG_NEW new (_NORMAL_BLOCK, __FILE__, __LINE__)

namespace
{
template <typename T> T *hidden(T *pointer)
{
    T *volatile copy = pointer;
    return copy;
}

struct Base {
    int small = 0;
};

struct Derived : Base {
    int large[9] = {};
};

struct alignas(64) Aligned {
    int value;
};

struct Throws {
    Throws()
    {
        throw std::runtime_error("from a constructor");
    }
};

// NOLINTBEGIN(clang-analyzer-unix.*, clang-analyzer-cplusplus.*, bugprone-empty-catch): misuse is the point

void clean()
{
    std::ostringstream text;
    text.imbue(std::locale(std::locale::classic(), new std::numpunct<char>));
    text << 1234.5 << std::string(100, 'x');
    std::cout << std::map<int, std::string>{{1, text.str()}}.size();
    std::free(std::malloc(1));
    delete hidden(DEBUG_NEW int);
    delete[] hidden(new (_CLIENT_BLOCK, __FILE__, __LINE__) std::string[3]);
    delete hidden(new Aligned);
    try {
        hidden(DEBUG_NEW Throws);
    } catch (const std::runtime_error &) {
    }
    try {
        hidden(new (__FILE__, __LINE__) Throws[2]);
    } catch (const std::runtime_error &) {
    }
}

void leak()
{
    std::cout << "cxx_program.cpp(" << __LINE__ + 1 << ") : {";
    hidden(DEBUG_NEW char[4]{'l', 'o', 's', 't'});
}

void new_to_free()
{
    free(hidden(new int));
}

void malloc_to_delete()
{
    delete hidden(static_cast<int *>(malloc(sizeof(int))));
}

void array_to_delete()
{
    delete hidden(DEBUG_NEW int[2]);
}

void scalar_to_array_delete()
{
    delete[] hidden(new int);
}

void aligned_new_to_delete()
{
    ::operator delete(hidden(new Aligned));
}

void wrong_size()
{
    delete hidden<Base>(new Derived);
}

void catch2()
{
    int flags = _CrtSetDbgFlag(_CRTDBG_REPORT_FLAG);
    _CrtSetDbgFlag(flags | _CRTDBG_LEAK_CHECK_DF | _CRTDBG_ALLOC_MEM_DF);
    _CrtSetReportMode(_CRT_WARN, _CRTDBG_MODE_FILE | _CRTDBG_MODE_DEBUG);
    _CrtSetReportFile(_CRT_WARN, _CRTDBG_FILE_STDERR);
    _CrtSetBreakAlloc(-1);
    leak();
}

void doctest()
{
    int mode = _CrtSetReportMode(_CRT_ASSERT, _CRTDBG_MODE_FILE | _CRTDBG_MODE_DEBUG);
    _HFILE file = _CrtSetReportFile(_CRT_ASSERT, _CRTDBG_FILE_STDERR);
    _ASSERT_EXPR(false, L"during");
    _CrtSetReportMode(_CRT_ASSERT, mode);
    _CrtSetReportFile(_CRT_ASSERT, file);
    _ASSERT_EXPR(false, L"after");
}

void googletest()
{
    _CrtSetReportMode(_CRT_ASSERT, _CRTDBG_MODE_FILE | _CRTDBG_MODE_DEBUG);
    _CrtSetReportFile(_CRT_ASSERT, _CRTDBG_FILE_STDERR);
    int flags = _CrtSetDbgFlag(_CRTDBG_REPORT_FLAG);
    _CrtSetDbgFlag(flags & ~_CRTDBG_ALLOC_MEM_DF);
    hidden(new std::string(100, 'x'));
    int *freed_later = hidden(new int);
    _CrtSetDbgFlag(flags);
    delete freed_later;
}

int throw_errors(int type, char *message, int *)
{
    if (type != _CRT_WARN)
        throw std::runtime_error(message);
    return 0;
}

void print_what_is_thrown(void (*action)())
{
    try {
        action();
    } catch (const std::runtime_error &error) {
        std::cout << "caught " << error.what();
    }
}

void boost_test()
{
    _CrtSetReportMode(_CRT_WARN, _CRTDBG_MODE_FILE);
    _CrtSetReportFile(_CRT_WARN, GetStdHandle(STD_ERROR_HANDLE));
    _CRT_REPORT_HOOK previous = _CrtSetReportHook(throw_errors);
    print_what_is_thrown([] { _ASSERT_EXPR(false, L"in a test"); });
    static char *block = hidden(static_cast<char *>(malloc(1)));
    block[1] = 0;
    print_what_is_thrown([] { free(block); });
    block[1] = '\xFD';
    free(block);
    _CrtSetReportHook(previous);
    leak();
}

// NOLINTEND(clang-analyzer-unix.*, clang-analyzer-cplusplus.*, bugprone-empty-catch)
} // namespace

#define MODE(function) {#function, function}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)();
    } modes[] = {
        MODE(clean),
        MODE(leak),
        MODE(new_to_free),
        MODE(malloc_to_delete),
        MODE(array_to_delete),
        MODE(scalar_to_array_delete),
        MODE(aligned_new_to_delete),
        MODE(wrong_size),
        MODE(catch2),
        MODE(doctest),
        MODE(googletest),
        MODE(boost_test),
    };
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
    for (const auto &mode : modes) {
        if (count == 2 && strcmp(arguments[1], mode.name) == 0) {
            mode.run();
            std::cout << "\nsurvived\n";
            return 0;
        }
    }
    return 1;
}
