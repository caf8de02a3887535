// A container whose operator new is served by crtheap.
#include <crtheap.h>
#include <cstdio>
#include <vector>

int main()
{
    std::vector<int> numbers(100);
    const char *heap = crtheap_owns(numbers.data()) ? "crtheap" : "the runtime";
    std::printf("%u ints from %s\n", static_cast<unsigned>(numbers.size()), heap);
}
