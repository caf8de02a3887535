// Leaks from a template, through the standard library.
#include <vector>

namespace shop
{
template <typename Item> struct cart {
    __attribute__((noinline)) static void lose(unsigned count)
    {
#line 100
        held = new std::vector<Item>(count);
        held = nullptr;
    }
    static inline std::vector<Item> *volatile held;
};
} // namespace shop

int main()
{
    shop::cart<int>::lose(100);
}
