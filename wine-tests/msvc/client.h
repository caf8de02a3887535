// The little of the C++ library and of Windows that an MSVC-ABI test program needs, with no SDK.
// The class names and layouts are the ABI's, so these declarations catch what the real headers would.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct __std_exception_data {
    const char *what;
    bool owns_what;
};

extern "C" {
void __std_exception_copy(const __std_exception_data *from, __std_exception_data *to);
void __std_exception_destroy(__std_exception_data *data);

void *malloc(size_t size);
void free(void *block);
size_t _msize(void *block);
size_t _aligned_msize(void *block, size_t alignment, size_t offset);
int *_errno();
int strcmp(const char *left, const char *right);
size_t strlen(const char *text);
const char *strstr(const char *text, const char *part);
int memcmp(const void *left, const void *right, size_t size);

__declspec(dllimport) void __stdcall ExitProcess(unsigned code);
__declspec(dllimport) const char *__stdcall GetCommandLineA();
__declspec(dllimport) unsigned long __stdcall GetLastError();
__declspec(dllimport) void __stdcall SetLastError(unsigned long error);
__declspec(dllimport) void *__stdcall GetModuleHandleA(const char *name);
__declspec(dllimport) void *__stdcall LoadLibraryA(const char *name);
__declspec(dllimport) void *__stdcall GetProcAddress(void *module, const char *name);
}

class type_info
{
  public:
    virtual ~type_info();
    const char *name() const;
    bool operator==(const type_info &other) const;

  private:
    struct {
        const char *undecorated_name;
        char name[1];
    } mutable data;
};

namespace std
{
using ::type_info;

enum class align_val_t : size_t {};

struct nothrow_t {
    explicit nothrow_t() = default;
};
__declspec(dllimport) extern const nothrow_t nothrow;

using new_handler = void (*)();
new_handler set_new_handler(new_handler handler) noexcept;
new_handler get_new_handler() noexcept;

class exception
{
  public:
    explicit exception(const char *literal) noexcept : data{literal, false}
    {
    }
    exception(const exception &other) noexcept : data{}
    {
        __std_exception_copy(&other.data, &data);
    }
    virtual ~exception()
    {
        __std_exception_destroy(&data);
    }
    virtual const char *what() const
    {
        return data.what;
    }

  private:
    __std_exception_data data;
};

class bad_alloc : public exception
{
  public:
    bad_alloc() noexcept : exception("bad allocation")
    {
    }
};

class bad_array_new_length : public bad_alloc
{
};
} // namespace std

// The compiler declares the other twelve replaceable operators itself.
void *operator new(size_t size, const std::nothrow_t &) noexcept;
void *operator new[](size_t size, const std::nothrow_t &) noexcept;
void *operator new(size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept;
void *operator new[](size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept;
void operator delete(void *block, const std::nothrow_t &) noexcept;
void operator delete[](void *block, const std::nothrow_t &) noexcept;
void operator delete(void *block, std::align_val_t alignment, const std::nothrow_t &) noexcept;
void operator delete[](void *block, std::align_val_t alignment, const std::nothrow_t &) noexcept;

inline void *operator new(size_t, void *place) noexcept
{
    return place;
}

inline void operator delete(void *, void *) noexcept
{
}

// The program. Its result is the exit code. Global constructors do not run.
int client_main();

// These write to stdout.
void print(const char *text);
void print_number(size_t number);

// "Wine's" or "Microsoft's", for a DLL that is loaded.
const char *maker_of(const char *dll);
