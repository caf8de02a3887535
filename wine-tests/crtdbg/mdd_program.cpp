// What a program built with /MDd does: it imports only the debug runtime's DLLs, and has operators of its
// own.
#include "msvc/client.h"

#include <crtdbg.h>

extern "C" {
char *_strdup(const char *string);
char *_getcwd(char *buffer, int capacity);
char *_Getdays();
void *realloc(void *block, size_t size);
[[noreturn]] void exit(int code);
int _crt_atexit(void (*function)());
}

void *operator new(size_t size)
{
    return malloc(size);
}

void operator delete(void *block) noexcept
{
    _free_dbg(block, _UNKNOWN_BLOCK);
}

void operator delete(void *block, size_t) noexcept
{
    operator delete(block);
}

namespace
{
constexpr int no_memory = 12;

void expect(bool holds, const char *what)
{
    print(holds ? "ok " : "FAILED ");
    print(what);
    print("\n");
}

void catch_exception()
{
    try {
        throw std::bad_alloc();
    } catch (const std::exception &error) {
        expect(strcmp(error.what(), "bad allocation") == 0, "exception");
    }
}

void cross_blocks()
{
    char *folder = _getcwd(nullptr, 0);
    expect(_CrtReportBlockType(folder) == _NORMAL_BLOCK, "_getcwd gives a debug block");
    free(folder);
    char *days = _Getdays();
    expect(_CrtReportBlockType(days) == -1 && _msize(days) > strlen(days), "the release runtime's block");
    days = static_cast<char *>(realloc(days, 5000));
    expect(strstr(days, "Sunday") != nullptr, "its resizing");
    free(days);
    delete static_cast<int *>(_malloc_dbg(sizeof(int), _CLIENT_BLOCK, __FILE__, __LINE__));
}

char *freed_at_exit;
} // namespace

int client_main()
{
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
    print(maker_of("ucrtbase.dll"));
    print("\n");
    catch_exception();
    cross_blocks();
    expect(malloc(SIZE_MAX / 2) == nullptr && *_errno() == no_memory,
           "errno"); // NOLINT(clang-analyzer-unix.Malloc)
    freed_at_exit = _strdup("freed at exit");
    _crt_atexit([] { free(freed_at_exit); });
    _strdup("lost");
    exit(0); // NOLINT(clang-analyzer-unix.Malloc)
}
