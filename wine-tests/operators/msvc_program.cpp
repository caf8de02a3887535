// An MSVC-ABI program on a heap DLL: the language checks, then what is particular to Microsoft's exceptions.
#include "msvc/client.h"
#include "operators/checks.h"

// With C++ linkage, as in <new.h> before the Universal CRT.
using size_handler = int (*)(size_t);
size_handler _set_new_handler(size_handler handler);
size_handler _set_new_handler(int zero);
size_handler _query_new_handler();
int _set_new_mode(int mode);
int _query_new_mode();

extern "C" {
__declspec(dllimport) void __stdcall RaiseException(unsigned long code, unsigned long flags,
                                                    unsigned long count, const uintptr_t *parameters);
__declspec(dllimport) void *__stdcall SetUnhandledExceptionFilter(long(__stdcall *filter)(void *));
}

namespace
{
size_t checks, failures;

[[gnu::noinline]] void fail_new(size_t size)
{
    used(operator new(size));
}

bool says(const std::exception &error, const char *message)
{
    return strcmp(error.what(), message) == 0;
}

template <class Caught, class Inspect> void catch_as(size_t size, Inspect inspect)
{
    bool as_expected = false;
    try {
        fail_new(size);
    } catch (Caught error) { // NOLINT(misc-throw-by-value-catch-by-reference): by value is under test
        as_expected = inspect(error);
    }
    CHECK(as_expected);
}

template <class Type> auto is(const char *message)
{
    return [message](const std::exception &error) {
        return typeid(error) == typeid(Type) && says(error, message);
    };
}

void catching()
{
    const char *const plain = "bad allocation";
    catch_as<std::bad_alloc &>(huge, is<std::bad_alloc>(plain));
    catch_as<std::exception &>(huge, is<std::bad_alloc>(plain));
    catch_as<std::bad_alloc>(huge, is<std::bad_alloc>(plain));
    catch_as<std::exception>(huge, is<std::exception>(plain));
    catch_as<std::bad_alloc &>(SIZE_MAX - 1, is<std::bad_alloc>(plain));

    const char *const length = "bad array new length";
    catch_as<std::bad_array_new_length &>(SIZE_MAX, is<std::bad_array_new_length>(length));
    catch_as<std::exception &>(SIZE_MAX, is<std::bad_array_new_length>(length));
    catch_as<std::bad_array_new_length>(SIZE_MAX, is<std::bad_array_new_length>(length));
    catch_as<std::bad_alloc>(SIZE_MAX, is<std::bad_alloc>(length));
}

void run_time_types()
{
    CHECK(throws<std::bad_array_new_length>([] { used(new uint64_t[huge]); }));
    catch_as<std::exception &>(huge, [](std::exception &error) {
        return dynamic_cast<std::bad_alloc *>(&error) == &error &&
               dynamic_cast<std::bad_array_new_length *>(&error) == nullptr &&
               strcmp(typeid(error).name(), "class std::bad_alloc") == 0;
    });
    catch_as<std::exception &>(SIZE_MAX, [](std::exception &error) {
        return dynamic_cast<std::bad_alloc *>(&error) == &error &&
               dynamic_cast<std::bad_array_new_length *>(&error) == &error;
    });
}

int alive;

struct Tracked {
    Tracked()
    {
        alive++;
    }
    Tracked(const Tracked &) : Tracked()
    {
    }
    ~Tracked()
    {
        alive--;
    }
};

[[gnu::noinline]] void throw_past_a_local()
{
    Tracked local;
    throw Tracked();
}

[[gnu::noinline]] void catch_and_rethrow()
{
    try {
        throw_past_a_local();
    } catch (...) {
        throw;
    }
}

[[gnu::noinline]] void catch_and_throw_another()
{
    try {
        throw_past_a_local();
    } catch (...) {
        throw Tracked();
    }
}

[[gnu::noinline]] bool nothrow_fails_with(std::new_handler handler)
{
    std::set_new_handler(handler);
    void *block = used(operator new(huge, std::nothrow));
    std::set_new_handler(nullptr);
    return block == nullptr;
}

void nothrow_destroys_once()
{
    CHECK(nothrow_fails_with(throw_past_a_local) && alive == 0);
    CHECK(nothrow_fails_with(catch_and_rethrow) && alive == 0);
    CHECK(nothrow_fails_with(catch_and_throw_another) && alive == 0);
    CHECK(nothrow_fails_with([] { throw 1; }));
    CHECK(nothrow_fails_with([] {
        std::set_new_handler(nullptr);
        fail_new(huge);
    }));

    try {
        throw_past_a_local();
    } catch (const Tracked &) {
        CHECK(nothrow_fails_with([] { throw; }) && alive == 1);
    }
    CHECK(alive == 0);
}

int handler_calls;
size_t handler_size;

int decline(size_t size)
{
    handler_calls++;
    handler_size = size;
    return 0;
}

int calls_for_failed_new(size_t size)
{
    handler_calls = 0;
    CHECK(throws<std::bad_alloc>([size] { fail_new(size); }));
    return handler_calls;
}

void microsoft_handler()
{
    CHECK(_set_new_handler(decline) == nullptr && _query_new_handler() == decline);
    CHECK(calls_for_failed_new(huge) == 1 && handler_size == huge);
    CHECK(_set_new_mode(1) == 0 && _query_new_mode() == 1);
    CHECK(calls_for_failed_new(huge) == 2);
    CHECK(calls_for_failed_new(SIZE_MAX) == 1 && handler_size == SIZE_MAX);
    _set_new_mode(0);
    CHECK(_set_new_handler(0) == decline && _query_new_handler() == nullptr);
}

// Wine's ucrtbase cannot hold a handler.
void handler_in_the_runtime()
{
    if (strcmp(maker_of("ucrtbase.dll"), "Wine's") == 0)
        return;
    auto set_in_msvcp = reinterpret_cast<std::new_handler (*)(std::new_handler)>(
        GetProcAddress(LoadLibraryA("msvcp140.dll"), "?set_new_handler@std@@YAP6AXXZP6AXXZ@Z"));
    set_in_msvcp(throw_past_a_local);
    CHECK(throws<Tracked>([] { fail_new(huge); }));
    _set_new_handler(decline);
    CHECK(calls_for_failed_new(huge) == 1);
    _set_new_handler(nullptr);
    set_in_msvcp(nullptr);
}

void structured_exception_passes_nothrow()
{
    SetUnhandledExceptionFilter([](void *) -> long {
        print("a structured exception passed through nothrow new\n");
        ExitProcess(failures != 0);
        return 0;
    });
    const unsigned long own_code = 0xE0000001;
    nothrow_fails_with([] { RaiseException(own_code, 0, 0, nullptr); });
}
} // namespace

void check(bool passed, const char *text, int line)
{
    checks++;
    if (passed)
        return;
    failures++;
    print("failed at line ");
    print_number(static_cast<size_t>(line));
    print(": ");
    print(text);
    print("\n");
}

int client_main()
{
    print("ucrtbase is ");
    print(maker_of("ucrtbase.dll"));
    print(", vcruntime140 is ");
    print(maker_of("vcruntime140.dll"));
    print("\n");

    check_language();
    catching();
    run_time_types();
    nothrow_destroys_once();
    microsoft_handler();
    handler_in_the_runtime();

    print_number(checks);
    print(failures == 0 ? " checks passed\n" : " checks, not all passed\n");
    structured_exception_passes_nothrow();
    return 1;
}
