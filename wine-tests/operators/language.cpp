// Every replaceable operator, and the expressions that use them. Built for the MSVC ABI and for g++.
#ifdef _MSC_VER
#include "msvc/client.h"
#else
#include <malloc.h>
#include <new>
#endif

#include "operators/checks.h"

namespace
{
constexpr size_t size = 100;
constexpr std::align_val_t wide{256};

void *plain(void *block)
{
    CHECK(crtheap_owns(block) && _msize(block) == size);
    CHECK(reinterpret_cast<uintptr_t>(block) % (2 * sizeof(void *)) == 0);
    return block;
}

void *aligned(void *block)
{
    CHECK(crtheap_owns(block));
    CHECK(reinterpret_cast<uintptr_t>(block) % static_cast<size_t>(wide) == 0);
    return block;
}

void every_operator()
{
    operator delete(plain(operator new(size)));
    operator delete(plain(operator new(size)), size);
    operator delete(plain(operator new(size, std::nothrow)), std::nothrow);
    operator delete[](plain(operator new[](size)));
    operator delete[](plain(operator new[](size)), size);
    operator delete[](plain(operator new[](size, std::nothrow)), std::nothrow);

    operator delete(aligned(operator new(size, wide)), wide);
    operator delete(aligned(operator new(size, wide)), size, wide);
    operator delete(aligned(operator new(size, wide, std::nothrow)), wide, std::nothrow);
    operator delete[](aligned(operator new[](size, wide)), wide);
    operator delete[](aligned(operator new[](size, wide)), size, wide);
    operator delete[](aligned(operator new[](size, wide, std::nothrow)), wide, std::nothrow);
}

void empty_and_null()
{
    void *first = used(operator new(0));
    void *second = used(operator new(0));
    CHECK(first != second);
    operator delete(first, size_t{0});
    operator delete(second);
    operator delete(aligned(operator new(0, wide)), size_t{0}, wide);
    operator delete(used<void>(nullptr));
    operator delete[](used<void>(nullptr), size, wide);
}

int alive;
int constructions_left;
struct Refusal {
};

struct Counted {
    Counted()
    {
        if (constructions_left-- == 0)
            throw Refusal();
        alive++;
    }
    virtual ~Counted()
    {
        alive--;
    }
};

struct Larger : Counted {
    char bytes[size] = {};
};

struct alignas(static_cast<size_t>(wide)) Wide : Counted {
};

template <class T> void array_with_cookie()
{
    T *array = used(new T[7]);
    CHECK(alive == 7 && crtheap_owns(array) && reinterpret_cast<uintptr_t>(array) % alignof(T) == 0);
    delete[] array;
}

void array_cookies()
{
    array_with_cookie<Larger>();
    array_with_cookie<Wide>();
}

void deleting_destructors()
{
    delete used<Counted>(new Larger);
    delete used<Counted>(new Wide);
}

int class_calls;

struct Pooled : Counted {
    static void *operator new(size_t bytes)
    {
        class_calls++;
        return ::operator new(bytes);
    }
    static void operator delete(void *block)
    {
        class_calls++;
        ::operator delete(block);
    }
};

void class_level_and_placement()
{
    delete used<Counted>(new Pooled);
    CHECK(class_calls == 2);

    alignas(Larger) char place[sizeof(Larger)];
    size_t before = live_blocks();
    Counted *placed = new (place) Larger;
    CHECK(!crtheap_owns(placed) && live_blocks() == before);
    placed->~Counted();
}

template <class Action> void refused_after(int constructions, Action action)
{
    constructions_left = constructions;
    CHECK(throws<Refusal>(action));
}

void throwing_constructors()
{
    refused_after(0, [] { used(new Larger); });
    refused_after(0, [] { used(new Wide); });
    refused_after(0, [] { used(new (std::nothrow) Larger); });
    refused_after(0, [] { used(new (std::nothrow) Wide); });
    refused_after(0, [] { used(new Pooled); });
    refused_after(3, [] { used(new Larger[5]); });
    refused_after(3, [] { used(new Wide[5]); });
    refused_after(3, [] { used(new (std::nothrow) Larger[5]); });
}

void exhaustion()
{
    CHECK(throws<std::bad_alloc>([] { used(operator new(huge)); }));
    CHECK(throws<std::bad_alloc>([] { used(operator new[](huge)); }));
    CHECK(throws<std::bad_alloc>([] { used(operator new(huge, wide)); }));
    CHECK(throws<std::bad_alloc>([] { used(operator new[](huge, wide)); }));
    CHECK(throws<std::bad_alloc>([] { used(new Larger[huge]); }));
    CHECK(!used(operator new(huge, std::nothrow)));
    CHECK(!used(operator new[](huge, std::nothrow)));
    CHECK(!used(operator new(huge, wide, std::nothrow)));
    CHECK(!used(operator new[](huge, wide, std::nothrow)));
}

int handler_calls;

void give_up_on_third_call()
{
    if (++handler_calls == 3)
        std::set_new_handler(nullptr);
}

void handler_loop()
{
    CHECK(std::set_new_handler(give_up_on_third_call) == nullptr);
    CHECK(std::get_new_handler() == give_up_on_third_call);
    CHECK(throws<std::bad_alloc>([] { used(operator new(huge)); }));
    CHECK(handler_calls == 3 && std::get_new_handler() == nullptr);
}

void throwing_handler()
{
    std::set_new_handler([] { throw Larger(); });
    CHECK(throws<Counted>([] { used(operator new(huge)); }));
    CHECK(!used(operator new(huge, std::nothrow)) && alive == 0);
    CHECK(!used(operator new[](huge, wide, std::nothrow)) && alive == 0);
    std::set_new_handler(nullptr);
}
} // namespace

void check_language()
{
    void (*const groups[])() = {
        every_operator,        empty_and_null, array_cookies, deleting_destructors, class_level_and_placement,
        throwing_constructors, exhaustion,     handler_loop,  throwing_handler,
    };
    for (auto group : groups) {
        size_t before = live_blocks();
        constructions_left = INT32_MAX;
        group();
        CHECK(alive == 0 && live_blocks() == before);
    }
}
