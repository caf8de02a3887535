// C++ compiled for Microsoft's ABI and linked to crtheap.dll. "msvc/client.h" stands in for <new> and
// <cstdio>, so that it builds without the Windows SDK.
#include <crtheap.h>

#include "msvc/client.h"

namespace
{
constexpr size_t MIB = 1 << 20, REQUEST = 64 * MIB;

// More than a 32-bit process can hold.
char *cache[64];
size_t cached;

void say(const char *before, size_t number, const char *after)
{
    print(before);
    print_number(number);
    print(after);
}

void allocate()
{
    int *numbers = new int[25];
    say("new int[25] gave ", _msize(numbers), " bytes from ");
    print(crtheap_owns(numbers) ? "crtheap.dll\n" : "another heap\n");
    delete[] numbers;
}

void empty_cache()
{
    say("out of memory: the new handler frees ", cached * (REQUEST / MIB), " MiB\n");
    while (cached > 0)
        delete[] cache[--cached];
    std::set_new_handler(nullptr);
}

void rescue()
{
    while (char *block = new (std::nothrow) char[REQUEST])
        cache[cached++] = block;
    std::set_new_handler(empty_cache);
    char *buffer = new char[REQUEST];
    say("new char[] then gave ", _msize(buffer) / MIB, " MiB\n");
    delete[] buffer;
}

void fail()
{
    try {
        operator delete(operator new(SIZE_MAX - MIB));
    } catch (const std::bad_alloc &error) {
        print("caught std::bad_alloc: ");
        print(error.what());
        print("\n");
    }
}
} // namespace

int client_main()
{
    allocate();
    // Only a 32-bit process can run out of memory without taking the machine with it.
    if (sizeof(void *) == sizeof(uint32_t))
        rescue();
    fail();
    return 0;
}
