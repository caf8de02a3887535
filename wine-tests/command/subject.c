/* An ordinary program that knows nothing of crtheap when it is linked. Its first argument says what to show.
 */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#ifdef HAS_EARLY_DLL
__declspec(dllimport) void *early_block(void);
#define SHOWN_BLOCK early_block()
#else
#define SHOWN_BLOCK malloc(40)
#endif

enum { PATIENCE_MS = 30000, CLEAN_UP_MS = 200, HANDLED_EXIT_CODE = 42 };

static void print_wide(const wchar_t *text)
{
    static char bytes[100000];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    fputs(bytes, stdout);
}

static int show_heap(void)
{
    HMODULE heap = GetModuleHandleW(L"crtheap.dll");
    int (*owns)(const void *) =
        heap ? (int (*)(const void *))(void *)GetProcAddress(heap, "crtheap_owns") : NULL;
    void *block = SHOWN_BLOCK;
    printf("%s %s", sizeof block == 8 ? "x64" : "x86", owns && owns(block) ? "ours" : "theirs");
    free(block);
    return 0;
}

static int copy_streams(void)
{
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    fwrite("\0\r\n\xFF", 1, 4, stdout);
    fputs("to stderr", stderr);
    return 0;
}

static int show_headers(void)
{
    const char *base = (const char *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    MEMORY_BASIC_INFORMATION region;
    VirtualQuery(base, &region, sizeof region);
    printf("%lx %lx", region.Protect, headers->OptionalHeader.CheckSum);
    for (int i = 0; i < IMAGE_NUMBEROF_DIRECTORY_ENTRIES; i++)
        printf(" %lx+%lx", headers->OptionalHeader.DataDirectory[i].VirtualAddress,
               headers->OptionalHeader.DataDirectory[i].Size);
    return 0;
}

static HANDLE interrupted;

static BOOL WINAPI note_interrupt(DWORD event)
{
    (void)event;
    return SetEvent(interrupted);
}

/* The event goes to every process on the console, as a key press does. */
static int interrupt(BOOL handles_it)
{
    interrupted = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (handles_it)
        SetConsoleCtrlHandler(note_interrupt, TRUE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    if (WaitForSingleObject(interrupted, PATIENCE_MS) != WAIT_OBJECT_0)
        return 1;
    Sleep(CLEAN_UP_MS);
    return HANDLED_EXIT_CODE;
}

static int linger(void)
{
    printf("%lu\n", GetCurrentProcessId());
    fflush(stdout);
    Sleep(PATIENCE_MS);
    return 0;
}

/* Starts a command with an empty environment. Either waits for it, or prints its id and leaves it running. */
static int start(wchar_t *command, BOOL waits)
{
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    char environment[] = "A=1\0";
    if (!CreateProcessW(NULL, command, NULL, NULL, waits, waits ? 0 : DETACHED_PROCESS, environment, NULL,
                        &startup, &child))
        return 1;
    if (waits)
        WaitForSingleObject(child.hProcess, PATIENCE_MS);
    else
        printf("%lu\n", child.dwProcessId);
    return 0;
}

static int show(const wchar_t *mode, wchar_t *argument)
{
    if (wcscmp(mode, L"line") == 0)
        print_wide(GetCommandLineW());
    else if (wcscmp(mode, L"variable") == 0)
        print_wide(_wgetenv(argument) ? _wgetenv(argument) : L"(unset)");
    else if (wcscmp(mode, L"exit") == 0)
        ExitProcess(wcstoul(argument, NULL, 0));
    else if (wcscmp(mode, L"streams") == 0)
        return copy_streams();
    else if (wcscmp(mode, L"headers") == 0)
        return show_headers();
    else if (wcscmp(mode, L"interrupt") == 0)
        return interrupt(argument != NULL);
    else if (wcscmp(mode, L"linger") == 0)
        return linger();
    else
        return start(argument, wcscmp(mode, L"child") == 0);
    return 0;
}

int wmain(int count, wchar_t **arguments)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    return count > 1 ? show(arguments[1], arguments[2]) : show_heap();
}
