/* usage: crtdbg_c <mode>. Written as for Visual Studio; prints "survived" if the mode returns. */
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>

#include <direct.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static const char lost[] = {'l', 'o', 's', 't'};

/* Hides a pointer from the compiler, which would object to the misuse. */
static char *hidden(void *pointer)
{
    char *volatile copy = pointer;
    return copy;
}

// NOLINTBEGIN(clang-analyzer-unix.*, clang-analyzer-core.*): misuse is the point

static void clean(void)
{
    setlocale(LC_ALL, "");
    setlocale(LC_ALL, "German");
    FILE *file = fopen("clean.txt", "w+");
    fprintf(file, "%f %.300g %ls\n", 1.5, 1e300, L"wide");
    fseek(file, 0, SEEK_SET);
    double number;
    fscanf(file, "%lf", &number);
    fclose(file);
    free(_strdup("ours"));
    free((_strdup)("the runtime's"));
    free(_getcwd(NULL, 0));
    _freea(_malloca(10));
    _aligned_free(_aligned_malloc(10, 64));
}

static void leak(void)
{
    printf("c_program.c(%d) : {", __LINE__ + 1);
    memcpy(malloc(4), lost, sizeof lost);
}

static void nameless_leak(void)
{
    memcpy((malloc)(4), lost, sizeof lost);
}

static void overrun(void)
{
    char *block = hidden(malloc(10));
    block[10] = 0;
    free(block);
}

static void overrun_then_realloc(void)
{
    char *block = hidden(malloc(10));
    block[10] = 0;
    hidden(realloc(block, 11));
}

static void underrun(void)
{
    char *block = hidden(malloc(10));
    block[-1] = 0;
    free(block);
}

static void aligned_underrun(void)
{
    char *block = hidden(_aligned_offset_malloc(10, 32, 3));
    block[-1] = 0;
    _aligned_free(block);
}

static void overrun_into_next_header(void)
{
    char *block = hidden(malloc(10));
    memset(block - (sizeof(void *) == 8 ? 64 : 48), 'A', 12);
    free(block);
}

static void write_after_free(void)
{
    _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_DELAY_FREE_MEM_DF | _CRTDBG_CHECK_ALWAYS_DF);
    char *block = hidden(malloc(10));
    free(hidden(block));
    block[3] = 0;
    hidden(malloc(1));
}

static void double_free(void)
{
    char *block = malloc(10);
    free(hidden(block));
    free(block);
}

static void interior_free(void)
{
    free(hidden(malloc(100)) + 16);
}

static void stack_free(void)
{
    _Alignas(16) char local[16] = "";
    free(hidden(local));
}

static void wild_free(void)
{
    free(hidden(VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS)) + 256);
}

static void aligned_to_free(void)
{
    free(hidden(_aligned_malloc(10, 64)));
}

static void plain_to_aligned_free(void)
{
    _aligned_free(hidden(malloc(10)));
}

static void wrong_type(void)
{
    free(_malloc_dbg(1, _CLIENT_BLOCK, NULL, 0));
}

static void bad_type(void)
{
    hidden(_malloc_dbg(1, 9, NULL, 0));
}

static void assertion(void)
{
    _ASSERTE(1 + 1 == 3);
}

static void error(void)
{
    _RPT1(_CRT_ERROR, "error %d\n", 5);
}

static void warning(void)
{
    _RPT0(_CRT_WARN, "warning\n");
}

static void assertion_to_stdout(void)
{
    (void)_CrtSetReportMode(_CRT_ASSERT, _CRTDBG_MODE_FILE);
    (void)_CrtSetReportFile(_CRT_ASSERT, _CRTDBG_FILE_STDOUT);
    _ASSERT(0);
}

static void break_on_request(void)
{
    (void)_CrtSetBreakAlloc(50);
    for (int i = 0; i < 50; i++)
        free(malloc(1));
}

static volatile LONG busy_threads;

static DWORD WINAPI keep_heap_busy(void *looking)
{
    InterlockedIncrement(&busy_threads);
    for (;;) {
        if (looking)
            (void)_CrtCheckMemory();
        free(malloc(100));
    }
    return 0;
}

static void exit_while_busy(void)
{
    memcpy(malloc(4), lost, sizeof lost);
    HANDLE threads[4];
    for (size_t i = 0; i < ARRAYSIZE(threads); i++)
        threads[i] = CreateThread(NULL, 0, keep_heap_busy, (void *)(i % 2), 0, NULL);
    do
        Sleep(5);
    while (busy_threads < (LONG)ARRAYSIZE(threads));
    /* Stopped first, in case Wine would kill a running thread inside a lock of its own. */
    for (size_t i = 0; i < ARRAYSIZE(threads); i++) {
        SuspendThread(threads[i]);
        GetThreadContext(threads[i], &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
    }
}

// NOLINTEND(clang-analyzer-unix.*, clang-analyzer-core.*)

#define MODE(function) {#function, function}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {
        MODE(clean),
        MODE(leak),
        MODE(nameless_leak),
        MODE(overrun),
        MODE(overrun_then_realloc),
        MODE(underrun),
        MODE(aligned_underrun),
        MODE(overrun_into_next_header),
        MODE(write_after_free),
        MODE(double_free),
        MODE(interior_free),
        MODE(stack_free),
        MODE(wild_free),
        MODE(aligned_to_free),
        MODE(plain_to_aligned_free),
        MODE(wrong_type),
        MODE(bad_type),
        MODE(assertion),
        MODE(error),
        MODE(warning),
        MODE(assertion_to_stdout),
        MODE(break_on_request),
        MODE(exit_while_busy),
    };
    (void)_CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
    for (size_t i = 0; count == 2 && i < ARRAYSIZE(modes); i++) {
        if (strcmp(arguments[1], modes[i].name) == 0) {
            modes[i].run();
            return puts("\nsurvived") < 0;
        }
    }
    return 1;
}
