/* A DLL that leaks, under a C name and under each compiler's C++ name. */
#include <stdlib.h>

static void *volatile held;

__attribute__((noinline)) void lose_as_itanium(void)
{
#line 100
    held = malloc(11);
    held = NULL;
}

__attribute__((noinline)) void lose_as_msvc(void)
{
    held = malloc(12);
    held = NULL;
}

void plugin_lose(void)
{
    lose_as_itanium();
    lose_as_msvc();
    held = NULL;
}
