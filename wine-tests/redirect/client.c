#include "redirect/client.h"
#include "redirect/kernel32.h"

IMPORT void *malloc(size_t size);
IMPORT void *calloc(size_t count, size_t size);
IMPORT void *realloc(void *block, size_t size);
IMPORT void free(void *block);
IMPORT size_t _msize(void *block);
IMPORT char *_strdup(const char *text);
IMPORT void *new_scalar(size_t size) __asm__(NEW_SCALAR);
IMPORT void *new_array(size_t size) __asm__(NEW_ARRAY);
IMPORT void delete_scalar(void *block) __asm__(DELETE_SCALAR);
IMPORT void delete_array(void *block) __asm__(DELETE_ARRAY);

static void *first_block;

EXPORT void client_functions(struct heap_functions *functions)
{
    functions->malloc = malloc;
    functions->calloc = calloc;
    functions->realloc = realloc;
    functions->free = free;
    functions->msize = _msize;
    functions->strdup = _strdup;
#ifdef HAS_OPERATORS
    functions->new_scalar = new_scalar;
    functions->new_array = new_array;
    functions->delete_scalar = delete_scalar;
    functions->delete_array = delete_array;
#endif
}

EXPORT void *client_first_block(void)
{
    return first_block;
}

int __stdcall client_entry(void *self, unsigned long reason, void *process_is_ending)
{
    enum { PROCESS_DETACH, PROCESS_ATTACH };
    (void)self;
    (void)process_is_ending;
    if (reason == PROCESS_ATTACH)
        first_block = malloc(100);
    else if (reason == PROCESS_DETACH)
        free(first_block);
    return 1;
}
