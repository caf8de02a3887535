/*
 * A member of the MinGW import libraries. GNU ld takes from a library only what is wanted so far, so a
 * program that names malloc alone would leave libstdc++ and libmingwex to free our blocks with the runtime's
 * free. With the four thunks in one object, a module gets all or none.
 */
#ifdef _WIN64
#define THUNK(name) __asm__(".text\n.globl " #name "\n" #name ": jmp *__imp_" #name "(%rip)")
#else
#define THUNK(name) __asm__(".text\n.globl _" #name "\n_" #name ": jmp *__imp__" #name)
#endif

THUNK(malloc);
THUNK(calloc);
THUNK(realloc);
THUNK(free);
