/* Faults, planted on purpose. Sizes differ so that each finding can be told from the others. */
#include <errno.h>
#include <malloc.h>
#include <windows.h>

#include "check/scenario.h"

/* NOLINTBEGIN(clang-analyzer-*, misc-no-recursion): these are the faults under test */

struct node {
    struct node *next;
};

static void poke(void *block, ptrdiff_t offset)
{
    ((volatile char *)opaque(block))[offset] = 'x'; /* @poke */
}

SCENARIO leaks(void)
{
    for (volatile int i = 0; i < 3; i++)
        opaque(malloc(1000));                 /* @lost */
    opaque(calloc(1, 101));                   /* @lost_calloc */
    opaque(realloc(malloc(1), 102));          /* @lost_realloc */
    opaque(_strdup("a string of 21 bytes"));  /* @lost_strdup */
    opaque(_aligned_malloc(64, 64));          /* @lost_aligned */
    struct node *owner = opaque(malloc(103)); /* @owner */
    owner->next = malloc(104);                /* @owned */
    opaque(owner);
}

SCENARIO lost_cycle(void)
{
    struct node *ring[3];
    for (volatile int i = 0; i < 3; i++)
        ring[i] = malloc(50); /* @ring */
    for (int i = 0; i < 3; i++)
        ring[i]->next = ring[(i + 1) % 3];
    opaque(ring);
}

/* Each block's last pointer is left in memory that is no longer in use. */
SCENARIO stale_copies(void)
{
    struct node *freed = opaque(malloc(sizeof *freed));
    freed->next = malloc(105); /* @in_freed_block */
    free(opaque(freed));

    void **system[100];
    void *lost = malloc(106); /* @in_freed_system_block */
    for (size_t i = 0; i < ARRAYSIZE(system); i++) {
        system[i] = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, 200);
        system[i][12] = i % 2 == 0 ? lost : NULL;
    }
    for (size_t i = 0; i < ARRAYSIZE(system); i += 2) /* with neighbours in use, so that few are reused */
        HeapFree(GetProcessHeap(), 0, opaque((void *)system[i]));

    void *volatile locals[300];
    locals[0] = malloc(107); /* @in_dead_stack */
    for (size_t i = 1; i < 300; i++)
        locals[i] = locals[0];

    char *written = calloc(1, 108); /* @passed_to_system */
    HANDLE sink = CreateFileA("NUL", GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    WriteFile(sink, written, 108, &(DWORD){0}, NULL);
}

static DWORD WINAPI lose_in_thread(void *unused)
{
    void *volatile local = malloc(109); /* @in_ended_thread */
    TlsSetValue(TlsAlloc(), local);
    return unused != NULL;
}

SCENARIO ended_thread(void)
{
    WaitForSingleObject(CreateThread(NULL, 0, lose_in_thread, NULL, 0, NULL), INFINITE);
}

SCENARIO unloaded_dll(void)
{
    HMODULE plugin = LoadLibraryA("check_plugin.dll");
    ((void (*)(void))GetProcAddress(plugin, "plugin_leak"))();
    FreeLibrary(plugin);
}

SCENARIO dll_destructor(void)
{
    ((void (*)(void))GetProcAddress(LoadLibraryA("check_plugin.dll"), "plugin_leak_at_exit"))();
}

SCENARIO overrun(void)
{
    char *block = malloc(32); /* @overrun_made */
    poke(block, 32);
    free(block); /* @overrun_freed */
}

SCENARIO odd_overrun(void)
{
    static char *volatile kept;
    kept = malloc(13); /* @odd_made */
    poke(kept, 13);
}

SCENARIO underrun(void)
{
    char *block = malloc(33); /* @underrun_made */
    poke(block, -1);
    free(block); /* @underrun_freed */
}

SCENARIO double_free(void)
{
    char *block = malloc(34); /* @double_made */
    free(opaque(block));      /* @double_first */
    free(malloc(34));
    free(opaque(block)); /* @double_second */
}

SCENARIO invalid_free(void)
{
    char *block = malloc(35); /* @invalid_made */
    free(opaque(block + 16)); /* @invalid_inside */
    free(block);
}

SCENARIO free_of_a_local(void)
{
    char local[64] = {0};
    free(opaque(local + 32)); /* @invalid_local */
}

SCENARIO write_after_free(void)
{
    char *block = malloc(36); /* @stale_made */
    free(opaque(block));      /* @stale_freed */
    poke(block, 20);
}

SCENARIO read_after_realloc(void)
{
    char *block = malloc(37);                   /* @moved_made */
    char *grown = realloc(opaque(block), 5000); /* @moved */
    grown[0] = *(volatile char *)opaque(block); /* @moved_read */
    free(grown);
}

SCENARIO repeated_overrun(void)
{
    for (volatile int i = 0; i < 1000; i++) {
        char *block = malloc(38);
        poke(block, 38);
        free(block);
    }
}

SCENARIO churn(void)
{
    for (int i = 0; i < 5000; i++)
        free(malloc(500)); /* @churn */
}

SCENARIO crash(void)
{
    poke(NULL, 8);
}

static __attribute__((noinline)) int recurse(volatile int *depth)
{
    volatile int deeper = *depth + 1;
    return deeper < 0 ? 0 : recurse(&deeper) + deeper; /* @recursion */
}

SCENARIO stack_overflow(void)
{
    printf("%d\n", recurse(&(int){0}));
}

static LONG WINAPI own_filter(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    puts("the program's filter ran");
    fflush(stdout);
    return EXCEPTION_EXECUTE_HANDLER;
}

SCENARIO set_filter(void)
{
    SetUnhandledExceptionFilter(own_filter);
}

SCENARIO call_abort(void)
{
    abort(); /* @abort */
}

SCENARIO terminate(void)
{
    TerminateProcess(GetCurrentProcess(), 0);
}

SCENARIO five_requests(void)
{
    char outcome[] = ".....";
    for (int i = 0; i < 5; i++) {
        void *block = malloc(40); /* @request */
        outcome[i] = block != NULL ? '+' : errno == ENOMEM ? '-' : '?';
        free(block);
    }
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), outcome, 5, &(DWORD){0}, NULL);
}

/* NOLINTEND(clang-analyzer-*, misc-no-recursion) */

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        NAMED(leaks),
        NAMED(lost_cycle),
        NAMED(stale_copies),
        NAMED(ended_thread),
        NAMED(unloaded_dll),
        NAMED(dll_destructor),
        NAMED(overrun),
        NAMED(odd_overrun),
        NAMED(underrun),
        NAMED(double_free),
        NAMED(invalid_free),
        NAMED(free_of_a_local),
        NAMED(write_after_free),
        NAMED(read_after_realloc),
        NAMED(repeated_overrun),
        NAMED(churn),
        NAMED(crash),
        NAMED(stack_overflow),
        NAMED(set_filter),
        NAMED(call_abort),
        NAMED(terminate),
        NAMED(five_requests),
    };
    void *volatile local = argc > 1 && strcmp(argv[1], "leaks") == 0 ? malloc(110) : NULL; /* @in_main */
    return run_scenarios(scenarios, ARRAYSIZE(scenarios), argv + 1) + (local == argv);
}
