/* What MinGW compilers leave in the image itself, DWARF and the COFF symbol table, through libbacktrace. */
#include "report/symbols/sources.h"

#include <backtrace.h>
#include <fcntl.h>
#include <internal.h>
#include <io.h>

/* These two stand in for the library's posix.c, which cannot open a UTF-8 path, and which would go on to try
 * the command's own file. */
int backtrace_open(const char *filename, backtrace_error_callback error_callback, void *data,
                   int *does_not_exist)
{
    (void)error_callback;
    struct lookup *lookup = data;
    *does_not_exist = false;
    return _wopen(widened(&lookup->report->arena, filename), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

int backtrace_close(int descriptor, backtrace_error_callback error_callback, void *data)
{
    (void)error_callback;
    (void)data;
    return _close(descriptor) == 0;
}

/* Missing or damaged information leaves the address to the next source. */
static void ignore_error(void *data, const char *message, int number)
{
    (void)data;
    (void)message;
    (void)number;
}

static struct backtrace_state *state_of(struct lookup *lookup)
{
    struct module_file *file = lookup->file;
    if (!file->backtrace)
        file->backtrace = backtrace_create_state(file->path, false, ignore_error, NULL);
    return file->backtrace;
}

static uintptr_t address_of(const struct lookup *lookup)
{
    return (uintptr_t)pe_preferred_base(&lookup->file->image) + lookup->rva;
}

static int add_line(void *data, uintptr_t address, const char *file, int line, const char *function)
{
    (void)address;
    if (file || function)
        lookup_add(data, function, file, line > 0 ? (uint32_t)line : 0);
    return 0;
}

static void add_function(void *data, uintptr_t address, const char *function, uintptr_t start, uintptr_t size)
{
    (void)size;
    struct lookup *lookup = data;
    uint32_t start_rva = lookup->rva - (uint32_t)(address - start);
    if (function)
        lookup_add(lookup, function, NULL, 0)->is_guess =
            judge_function(lookup, start_rva) == FUNCTION_ENDS_BEFORE_IT;
}

bool find_in_dwarf(struct lookup *lookup)
{
    if (state_of(lookup))
        backtrace_pcinfo(state_of(lookup), address_of(lookup), add_line, ignore_error, lookup);
    return lookup->frame->symbols != NULL;
}

bool find_in_coff_symbols(struct lookup *lookup)
{
    if (state_of(lookup))
        backtrace_syminfo(state_of(lookup), address_of(lookup), add_function, ignore_error, lookup);
    return lookup->frame->symbols != NULL;
}
