// C++ compiled for Microsoft's ABI and linked to crtheap.dll. "msvc/client.h" stands in for <new> and
// <cstdio>, so that it builds without the Windows SDK.
#include <crtheap.h>

#include "msvc/client.h"

extern "C" {
__declspec(dllimport) void *__stdcall VirtualAlloc(void *address, size_t size, unsigned type,
                                                   unsigned protection);
__declspec(dllimport) int __stdcall VirtualFree(void *address, size_t size, unsigned type);
}

namespace
{
constexpr unsigned MEM_RESERVE = 0x2000, MEM_RELEASE = 0x8000, PAGE_NOACCESS = 1;
constexpr size_t MIB = 1 << 20, REQUEST = 256 * MIB;

void *hoard[4096];
size_t hoarded;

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

// Reserves every stretch of address space that could hold the request, so that memory really runs out.
void hoard_address_space()
{
    for (size_t size = SIZE_MAX / 2 + 1; size >= REQUEST / 2; size /= 2) {
        while (void *stretch = VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS))
            hoard[hoarded++] = stretch;
    }
}

void release_hoard()
{
    print("out of memory: the new handler gives back its reserve\n");
    while (hoarded > 0)
        VirtualFree(hoard[--hoarded], 0, MEM_RELEASE);
    std::set_new_handler(nullptr);
}

void rescue()
{
    hoard_address_space();
    std::set_new_handler(release_hoard);
    char *buffer = new char[REQUEST];
    say("new char[] gave ", _msize(buffer) / MIB, " MiB\n");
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
    rescue();
    fail();
    return 0;
}
