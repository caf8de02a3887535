// Leaks from an inlined function, in a program that has a PDB.
extern "C" {
__declspec(dllimport) void *malloc(decltype(sizeof 0));
__declspec(dllimport) void exit(int);
}

namespace shop
{
void *volatile held;

__forceinline void make()
{
#line 100
    held = malloc(77);
}

__declspec(noinline) void lose()
{
#line 200
    make();
    held = nullptr;
}
} // namespace shop

extern "C" void start()
{
    shop::lose();
    exit(0);
}
