#include <crtheap.h>

enum { OWNED = 42 };

int main()
{
    void *block = operator new(sizeof(int));
    int result = crtheap_owns(block) ? OWNED : 1;
    operator delete(block);
    return result;
}
