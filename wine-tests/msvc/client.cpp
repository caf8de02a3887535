#include "msvc/client.h"

extern "C" {
__declspec(dllimport) void *__stdcall GetStdHandle(unsigned long which);
__declspec(dllimport) int __stdcall WriteFile(void *file, const void *bytes, unsigned long size,
                                              unsigned long *written, void *overlapped);
const char *__std_type_info_name(void *data, void *names);
int __std_type_info_compare(const void *left, const void *right);
}

// Every type descriptor names this vtable, which the static part of the runtime would supply.
extern const void *const type_info_vtable[1] __asm__("??_7type_info@@6B@");
const void *const type_info_vtable[1] = {};

const char *type_info::name() const
{
    alignas(16) static void *names[2]; // an SLIST_HEADER
    return __std_type_info_name(&data, names);
}

bool type_info::operator==(const type_info &other) const
{
    return __std_type_info_compare(&data, &other.data) == 0;
}

void print(const char *text)
{
    const auto standard_output = static_cast<unsigned long>(-11);
    unsigned long written;
    WriteFile(GetStdHandle(standard_output), text, static_cast<unsigned long>(strlen(text)), &written,
              nullptr);
}

void print_number(size_t number)
{
    if (number >= 10)
        print_number(number / 10);
    const char digit[] = {static_cast<char>('0' + number % 10), '\0'};
    print(digit);
}

const char *maker_of(const char *dll)
{
    const size_t dos_header_size = 64;
    static const char mark[] = "Wine builtin DLL";
    const char *stub = static_cast<const char *>(GetModuleHandleA(dll)) + dos_header_size;
    return memcmp(stub, mark, sizeof mark - 1) == 0 ? "Wine's" : "Microsoft's";
}

extern "C" void start()
{
    ExitProcess(static_cast<unsigned>(client_main()));
}
