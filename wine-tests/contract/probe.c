/* usage: contract_probe <dll to probe> [<heap dll to redirect the process to first>] */
#include "contract/probe.h"

#include <errno.h>
#include <stdlib.h>
#include <windows.h>

enum { ERRNO_MARK = 9999, LAST_ERROR_MARK = 0x20001234, PATTERN_PERIOD = 251 };

typedef word (*export_fn)(word, word, word, word, word);

struct effects {
    int error;
    DWORD last_error;
    int invalid_calls, handler_calls;
    size_t handler_size;
};

static HMODULE subject;
static struct effects running, watched;
static int handler_answer, handler_answers_left;

static export_fn find_export(HMODULE module, const char *name)
{
    export_fn found = module != NULL ? (export_fn)(void *)GetProcAddress(module, name) : NULL;
    if (found == NULL) {
        fprintf(stderr, "cannot find %s: error %lu\n", name, GetLastError());
        exit(EXIT_FAILURE);
    }
    return found;
}

word call_export(const char *name, const word *arguments)
{
    return find_export(subject, name)(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
}

word watch_export(const char *name, const word *arguments)
{
    export_fn function = find_export(subject, name);
    running = (struct effects){0};
    errno = ERRNO_MARK;
    SetLastError(LAST_ERROR_MARK);
    word result = function(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    running.last_error = GetLastError();
    running.error = errno;
    watched = running;
    return result;
}

static void on_invalid(const wchar_t *expression, const wchar_t *function, const wchar_t *file, unsigned line,
                       uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
    running.invalid_calls++;
}

static int on_exhaustion(size_t size)
{
    running.handler_calls++;
    running.handler_size = size;
    return handler_answers_left-- > 0 ? handler_answer : 0;
}

word scripted_handler(int answer, int times)
{
    handler_answer = answer;
    handler_answers_left = times;
    return (word)on_exhaustion;
}

void begin_case(enum standing standing)
{
    static const char *separator = "";
    say("%s%s ", separator, standing == CORE ? "core " : "quirk");
    fflush(stdout);
    separator = "\n";
}

void say_flag(const char *name, bool value)
{
    say(" %s=%s", name, value ? "yes" : "no");
}

void say_size(size_t size)
{
    static const struct {
        size_t size;
        const char *name;
    } names[] = {{SIZE_MAX, "SIZE_MAX"}, {MAXREQ + 1, "MAXREQ+1"},  {MAXREQ, "MAXREQ"},
                 {HUGE_SIZE, "HUGE"},    {HUGE_SIZE / 2, "HUGE/2"}, {HALF, "HALF"},
                 {HALF + 8, "HALF+8"}};
    for (size_t i = 0; i < ARRAYSIZE(names); i++) {
        if (names[i].size == size) {
            say("%s", names[i].name);
            return;
        }
    }
    say("%lu", (unsigned long)size);
}

static const char *errno_name(int error)
{
    if (error == ERRNO_MARK)
        return "kept";
    if (error == ENOMEM)
        return "ENOMEM";
    return error == EINVAL ? "EINVAL" : "other";
}

void say_effects(unsigned allowances, size_t request)
{
    const char *last_error = watched.last_error == LAST_ERROR_MARK ? "kept" : "changed";
    say(" errno=%s", allowances & SYSTEM_SETS_ERRNO ? "-" : errno_name(watched.error));
    say(" lasterr=%s", allowances & SYSTEM_SETS_LAST_ERROR ? "-" : last_error);
    say(" invalid=%d handler=%d", watched.invalid_calls, watched.handler_calls);
    if (watched.handler_calls == 0)
        return;
    if (allowances & HANDLER_SEES_PADDING)
        say(watched.handler_size >= request ? "(>=request)" : "(<request)");
    else
        say(watched.handler_size == request ? "(request)" : "(other)");
}

void fill(word block, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)block)[i] = (unsigned char)(i % PATTERN_PERIOD + 1);
}

bool is_filled(word block, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((unsigned char *)block)[i] != i % PATTERN_PERIOD + 1)
            return false;
    return true;
}

bool is_zero(word block, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        if (((unsigned char *)block)[i] != 0)
            return false;
    return true;
}

static void redirect_to(const char *dll)
{
    HMODULE heap = LoadLibraryA(dll);
    find_export(heap, "crtheap_redirect")(0, 0, 0, 0, 0);
    if ((int)find_export(heap, "crtheap_owns")(CALL("malloc", 1), 0, 0, 0, 0) == 0) {
        fprintf(stderr, "the runtime is not on %s\n", dll);
        exit(EXIT_FAILURE);
    }
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: contract_probe <dll to probe> [<heap dll to redirect to>]\n", stderr);
        return EXIT_FAILURE;
    }
    subject = LoadLibraryA(arguments[1]);
    if (count > 2)
        redirect_to(arguments[2]);
    _set_invalid_parameter_handler(on_invalid);

    probe_handlers();
    probe_requests();
    probe_blocks();
    probe_whole_heap();
    probe_exception_messages();
    say("\n");
    return EXIT_SUCCESS;
}
