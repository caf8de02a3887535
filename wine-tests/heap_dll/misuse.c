/* usage: heap_misuse <misuse> <block size>. Prints the address that it is about to misuse. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { ALIGNMENT = 64, OFFSET = 5 };

static size_t size;

/* Also hides from the compiler where the pointer came from. */
static void *announced(uintptr_t address)
{
    void *volatile pointer = (void *)address;
    printf("0x%0*llX\n", (int)(2 * sizeof address), (unsigned long long)address);
    fflush(stdout);
    return pointer;
}

static void *middle_of(void *block)
{
    return announced((uintptr_t)block + size / 2);
}

static DWORD WINAPI free_here(void *block)
{
    free(block);
    return 0;
}

static void free_on_another_thread(void *block)
{
    WaitForSingleObject(CreateThread(NULL, 0, free_here, block, 0, NULL), INFINITE);
}

static void free_on_this_thread(void *block)
{
    free(block);
}

static void twice(void *block, void (*first)(void *), void (*second)(void *))
{
    void *again = announced((uintptr_t)block);
    first(block);
    second(again);
}

static void resize(void *block)
{
    free(realloc(block, size + 1));
}

static void measure(void *block)
{
    _msize(block);
}

static void misuse_own_block(const char *name)
{
    if (strcmp(name, "free-twice") == 0)
        twice(malloc(size), free_on_this_thread, free_on_this_thread);
    else if (strcmp(name, "free-here-then-there") == 0)
        twice(malloc(size), free_on_this_thread, free_on_another_thread);
    else if (strcmp(name, "free-there-then-here") == 0)
        twice(malloc(size), free_on_another_thread, free_on_this_thread);
    else if (strcmp(name, "free-there-twice") == 0)
        twice(malloc(size), free_on_another_thread, free_on_another_thread);
    else if (strcmp(name, "resize-freed") == 0)
        twice(malloc(size), free_on_this_thread, resize);
    else if (strcmp(name, "measure-freed") == 0)
        twice(malloc(size), free_on_this_thread, measure);
    else if (strcmp(name, "free-inside") == 0)
        free(middle_of(malloc(size)));
    else if (strcmp(name, "free-inside-there") == 0)
        free_on_another_thread(middle_of(malloc(size)));
    else if (strcmp(name, "aligned-free-twice") == 0)
        twice(_aligned_malloc(size, ALIGNMENT), _aligned_free, _aligned_free);
    else if (strcmp(name, "offset-free-twice") == 0)
        twice(_aligned_offset_malloc(size, ALIGNMENT, OFFSET), _aligned_free, _aligned_free);
    else if (strcmp(name, "plain-free-of-offset") == 0)
        free(announced((uintptr_t)_aligned_offset_malloc(size, ALIGNMENT, OFFSET)));
}

static void misuse_other_memory(const char *name)
{
    _Alignas(ALIGNMENT) static char data[ALIGNMENT];
    if (strcmp(name, "free-static") == 0)
        free(announced((uintptr_t)data));
    else if (strcmp(name, "free-unmapped") == 0)
        free(announced(ALIGNMENT));
    else if (strcmp(name, "aligned-free-unmapped") == 0)
        _aligned_free(announced(ALIGNMENT));
    else if (strcmp(name, "free-private-heap") == 0)
        free(announced((uintptr_t)HeapAlloc(HeapCreate(0, 0, 0), 0, size)));
    else if (strcmp(name, "free-foreign-twice") == 0)
        twice(_strdup("text"), free_on_this_thread, free_on_this_thread);
    else if (strcmp(name, "invalid-parameter") == 0)
        _aligned_free(_aligned_malloc(size, size));
}

static void say_survived(void)
{
    puts("survived");
}

int main(int count, char **arguments)
{
    if (count != 3)
        return EXIT_FAILURE;
    _set_invalid_parameter_handler(NULL); /* MinGW installs one */
    atexit(say_survived);
    size = strtoul(arguments[2], NULL, 0);
    /* A neighbour keeps a small block's span in use. */
    void *neighbour = malloc(size);
    misuse_own_block(arguments[1]);
    misuse_other_memory(arguments[1]);
    free(neighbour);
    return EXIT_SUCCESS;
}
