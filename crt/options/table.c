#include "options/table.h"

#include <stdint.h>
#include <string.h>

#include "base/attributes.h"
#include "base/bits.h"

enum { DEFAULT_QUARANTINE_MIB = 16, DEFAULT_STACK_DEPTH = 16, DEFAULT_ERROR_EXITCODE = 23 };
enum { MAX_EXIT_CODE = 255 }; /* a Unix shell sees no more, and would take 256 for success */
enum { DECIMAL = 10 };

void options_init(struct options *options)
{
    *options = (struct options){
        .quarantine = DEFAULT_QUARANTINE_MIB * MIB,
        .stack_depth = DEFAULT_STACK_DEPTH,
        .error_exitcode = DEFAULT_ERROR_EXITCODE,
    };
}

/* Returns what follows the digits, or NULL when there are none or too many. */
static const char *read_number(const char *text, size_t *number)
{
    const char *start = text;
    for (*number = 0; *text >= '0' && *text <= '9'; text++) {
        if (__builtin_mul_overflow(*number, DECIMAL, number) ||
            __builtin_add_overflow(*number, (size_t)(*text - '0'), number))
            return NULL;
    }
    return text == start ? NULL : text;
}

static bool store_in_range(unsigned *field, const char *value, size_t least, size_t most)
{
    size_t number;
    const char *rest = read_number(value, &number);
    if (!rest || *rest || number < least || number > most)
        return false;
    *field = (unsigned)number;
    return true;
}

/* The index of `value` among `count` choices, or `count`. */
static unsigned find_choice(const char *const *choices, unsigned count, const char *value)
{
    unsigned index = 0;
    while (index < count && strcmp(choices[index], value) != 0)
        index++;
    return index;
}

static bool store_leaks(struct options *options, const char *value)
{
    static const char *const names[] = {
        [LEAKS_UNREACHABLE] = "unreachable", [LEAKS_ALL] = "all", [LEAKS_NONE] = "none"};
    unsigned index = find_choice(names, COUNT_OF(names), value);
    options->leaks = (enum leaks_mode)index;
    return index < COUNT_OF(names);
}

static bool store_guard_pages(struct options *options, const char *value)
{
    static const char *const names[] = {[GUARD_PAGES_OFF] = "off",
                                        [GUARD_PAGES_AFTER] = "after",
                                        [GUARD_PAGES_EXACT] = "exact",
                                        [GUARD_PAGES_BEFORE] = "before"};
    unsigned index = find_choice(names, COUNT_OF(names), value);
    options->guard_pages = (enum guard_pages_mode)index;
    return index < COUNT_OF(names);
}

static bool store_fail_alloc(struct options *options, const char *value)
{
    const char *rest = read_number(value, &options->fail_alloc);
    options->fail_alloc_from = rest && strcmp(rest, "+") == 0;
    return rest && options->fail_alloc != 0 && (!*rest || options->fail_alloc_from);
}

static size_t size_of_unit(const char *suffix)
{
    if (!suffix[0])
        return 1;
    size_t unit = KIB;
    for (const char *letters = "KkMmGg"; *letters && !suffix[1]; letters += 2, unit *= KIB) {
        if (suffix[0] == letters[0] || suffix[0] == letters[1])
            return unit;
    }
    return 0;
}

static bool store_quarantine(struct options *options, const char *value)
{
    size_t count;
    const char *suffix = read_number(value, &count);
    size_t unit = suffix ? size_of_unit(suffix) : 0;
    return unit != 0 && !__builtin_mul_overflow(count, unit, &options->quarantine);
}

static bool store_stack_depth(struct options *options, const char *value)
{
    return store_in_range(&options->stack_depth, value, 1, OPTIONS_MAX_STACK_DEPTH);
}

static bool store_error_exitcode(struct options *options, const char *value)
{
    return store_in_range(&options->error_exitcode, value, 0, MAX_EXIT_CODE);
}

static bool store_suppressions(struct options *options, const char *value)
{
    unsigned index = find_choice(options->suppressions, options->suppression_count, value);
    if (index == OPTIONS_MAX_SUPPRESSIONS)
        return false;
    options->suppressions[index] = value;
    options->suppression_count += index == options->suppression_count;
    return true;
}

bool option_store(struct options *options, const struct option_row *row, const char *value)
{
    void *field = (char *)options + row->offset;
    if (row->store)
        return row->store(options, value);
    if (row->value) {
        *(const char **)field = value;
        return true;
    }
    unsigned on = 0;
    bool is_good = store_in_range(&on, value, 0, 1);
    *(bool *)field = on;
    return is_good;
}

#define SWITCH(field) .bare_value = "1", .expected = "0 or 1", .offset = offsetof(struct options, field)
#define PATH(field, called) .value = (called), .expected = "a path", .offset = offsetof(struct options, field)
#define DROP_IN (OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_PATCH | OPTIONS_TEXT)
#define CHECKER .scopes = OPTIONS_CHECK | OPTIONS_TEXT, .starts_checks = true

/* clang-format off */
const struct option_row option_table[OPTION_COUNT] = {
    [OPTION_CHILDREN] = {.name = "children", SWITCH(children), .scopes = DROP_IN,
        .help = "do the same for the processes that the program starts"},
    [OPTION_STATS] = {.name = "stats", SWITCH(stats), .scopes = DROP_IN,
        .help = "at exit, print what was covered and the heap's statistics"},
    [OPTION_TOLERANT] = {.name = "tolerant", SWITCH(tolerant), .scopes = DROP_IN & ~OPTIONS_CHECK,
        .help = "log and ignore bad frees; freed blocks keep their bytes for a while"},
    [OPTION_STATIC_CRT] = {.name = "static-crt", SWITCH(static_crt), .scopes = DROP_IN | OPTIONS_INSPECT,
        .help = "also cover modules that have a static C runtime (not always safe)"},
    [OPTION_NO_SYSTEM_GUARD] = {.name = "no-system-guard", SWITCH(no_system_guard), .scopes = DROP_IN,
        .help = "leave the imports of system DLLs alone, except the C runtimes'"},
    [OPTION_CHECK] = {.name = "check", SWITCH(check), .scopes = OPTIONS_TEXT},
    [OPTION_LEAKS] = {.name = "leaks", .value = "MODE", .store = store_leaks, CHECKER,
        .expected = "unreachable, all or none",
        .help = "blocks to report at exit: unreachable (default), all or none"},
    [OPTION_GUARD_PAGES] = {.name = "guard-pages", .value = "SIDE", .store = store_guard_pages, CHECKER,
        .bare_value = "after", .expected = "after, exact, before or off",
        .help = "stop at a bad access: after (default), exact (unaligned) or before"},
    [OPTION_FAIL_ALLOC] = {.name = "fail-alloc", .value = "N[+]", .store = store_fail_alloc, CHECKER,
        .expected = "a number from 1, with or without a + after it",
        .help = "make the Nth allocation fail; with +, every later one too"},
    [OPTION_QUARANTINE] = {.name = "quarantine", .value = "SIZE", .store = store_quarantine, CHECKER,
        .expected = "a number of bytes, or of K, M or G",
        .help = "freed memory held back to catch late writes (default 16M)"},
    [OPTION_STACK_DEPTH] = {.name = "stack-depth", .value = "N", .store = store_stack_depth, CHECKER,
        .expected = "1 to 64", .help = "frames kept for each stack, 1 to 64 (default 16)"},
    [OPTION_ERROR_EXITCODE] = {.name = "error-exitcode", .value = "N", .store = store_error_exitcode, CHECKER,
        .expected = "0 to 255", .help = "exit code when there is a finding (default 23)"},
    [OPTION_SARIF] = {.name = "sarif", PATH(sarif, "FILE"), CHECKER,
        .help = "also write the findings as SARIF"},
    [OPTION_JUNIT] = {.name = "junit", PATH(junit, "FILE"), CHECKER,
        .help = "also write the findings as JUnit XML"},
    [OPTION_SUPPRESSIONS] = {.name = "suppressions", .value = "FILE", .store = store_suppressions, CHECKER,
        .expected = "a path, and at most 32 of them",
        .help = "hide leaks that match a leak:pattern line in FILE; may be repeated"},
    [OPTION_PRINT_SUPPRESSIONS] = {.name = "print-suppressions", SWITCH(print_suppressions), CHECKER,
        .help = "print a ready-made suppression for each leak"},
    [OPTION_FINDINGS] = {.name = "findings", PATH(findings, "FOLDER"), CHECKER},
    [OPTION_OUTPUT] = {.name = "output", .letter = 'o', PATH(output, "FILE"), .scopes = OPTIONS_PATCH,
        .help = "where to write the copy (required)"},
    [OPTION_HELP] = {.name = "help", .letter = 'h', SWITCH(help),
        .scopes = OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_PATCH | OPTIONS_INSPECT, .help = "print this help"},
};
/* clang-format on */
