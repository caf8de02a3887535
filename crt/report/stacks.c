#include "report/stacks.h"

#include "base/attributes.h"
#include "report/names.h"

#include <string.h>
#include <strings.h>

static bool starts_with_any(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    }
    return false;
}

bool is_runtime_module(const char *name)
{
    static const char *const prefixes[] = {
        "ntdll.",     "kernel32.", "kernelbase.", "msvcr",         "msvcp",    "ucrtbase",  "vcruntime",
        "libstdc++-", "libc++.",   "libgcc_s_",   "libwinpthread", "crtheap.", "crtheapd.",
    };
    return starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

bool is_own_module(const struct module *module)
{
    return strcasecmp(module->name, "crtheapd.dll") == 0;
}

/* The standard library's templates and a statically linked operator new lie inside the program's module. */
static bool is_runtime_function(const struct symbol *symbol)
{
    static const char *const prefixes[] = {"operator new", "operator delete",
                                           "std::", "__gnu_cxx::", "__cxa_"};
    return (symbol->function && starts_with_any(symbol->function, prefixes, COUNT_OF(prefixes))) ||
           (symbol->file && strstr(symbol->file, "/include/c++/"));
}

bool function_is_main(const char *function)
{
    static const char *const names[] = {"main", "wmain", "WinMain", "wWinMain"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(function, names[i]) == 0)
            return true;
    }
    return false;
}

static bool is_main(const struct frame *frame)
{
    const struct symbol *outermost = frame->symbols;
    while (outermost->caller)
        outermost = outermost->caller;
    return outermost->function && !outermost->is_guess && function_is_main(outermost->function);
}

size_t stack_shown_frames(const struct stack *stack)
{
    for (size_t count = stack->count; count > 0; count--) {
        if (is_main(stack->frames[count - 1]))
            return count;
    }
    return stack->count;
}

struct site stack_site(const struct stack *stack)
{
    if (!stack)
        return (struct site){0};
    for (size_t i = 0; i < stack->count; i++) {
        const struct frame *frame = stack->frames[i];
        if (frame->module && frame->module->is_runtime)
            continue;
        for (const struct symbol *symbol = frame->symbols; symbol; symbol = symbol->caller) {
            if (!is_runtime_function(symbol))
                return (struct site){frame, symbol};
        }
    }
    return (struct site){stack->frames[0], stack->frames[0]->symbols};
}

struct site finding_site(const struct finding *finding)
{
    /* A block leaves the quarantine in a call that has nothing to do with it. */
    enum stack_role role = finding->facts.moment == FINDING_AT_EVICTION ? STACK_FREE : STACK_FAULT;
    while (role < STACK_ALLOCATION && !finding->stacks[role])
        role++;
    return stack_site(finding->stacks[role]);
}

struct symbol *frame_add_symbol(struct report *report, struct frame *frame, const char *function,
                                const char *file, uint32_t line)
{
    struct arena *arena = &report->arena;
    struct symbol *symbol = arena_alloc(arena, sizeof(*symbol));
    if (function && *function)
        symbol->function = name_printable(arena, function);
    if (file && *file) {
        symbol->raw_file = path_simplified(arena, file);
        symbol->file = name_printable(arena, symbol->raw_file);
        symbol->line = line;
    }
    struct symbol **last = &frame->symbols;
    while (*last)
        last = &(*last)->caller;
    *last = symbol;
    return symbol;
}

void report_symbolize(struct report *report, symbol_source *source)
{
    for (size_t i = 0; i < report->frames.count; i++) {
        struct frame *frame = report->frames.items[i];
        if (frame->module)
            source(report, frame);
        if (!frame->symbols)
            frame_add_symbol(report, frame, NULL, NULL, 0);
    }
}
