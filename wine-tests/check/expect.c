#include "check/expect.h"

#include "support/files.h"
#include "support/memory.h"

static const char *cut(const char *start, const char *end)
{
    return end != NULL ? formatted("%.*s\n", (int)(end - start), start) : start;
}

const char *finding(struct run run, const char *headline)
{
    const char *wanted = formatted("crtheap: %s", headline);
    assert_contains(run.err, wanted);
    const char *start = strstr(run.err, wanted);
    assert_lacks(start + 1, wanted);
    return cut(start, strstr(start, "\n\n"));
}

static const char *place_of(const char *source, const char *mark)
{
    const char *text = read_file(source_path(formatted("wine-tests/check/%s", source)), NULL);
    const char *at = strstr(text, formatted("@%s ", mark));
    if (at == NULL)
        at = strstr(text, formatted("@%s\n", mark));
    assert_non_null(at);
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return formatted("%s:%d ", source, line);
}

static const char *stack_under(const char *finding, const char *title)
{
    const char *wanted = formatted("\n  %s:", title);
    assert_contains(finding, wanted);
    const char *start = strstr(finding, wanted) + strlen(wanted);
    const char *end = start;
    while (end != NULL && strncmp(end, "\n    ", strlen("\n    ")) == 0)
        end = strchr(end + 1, '\n');
    return cut(start, end);
}

void assert_in_stack(const char *finding, const char *title, const char *source, const char *mark)
{
    assert_contains(stack_under(finding, title), place_of(source, mark));
}

void assert_stack_starts(const char *finding, const char *title, const char *source, const char *mark)
{
    const char *stack = stack_under(finding, title);
    const char *first = strstr(stack, formatted("%s:", source));
    assert_contains(first != NULL ? cut(stack, strchr(first, '\n')) : stack, place_of(source, mark));
}

void assert_no_findings(struct run run, uint32_t exit_code)
{
    assert_contains(run.err, "crtheap: no findings in ");
    assert_lacks(run.err, "in 0 allocations");
    assert_exit_code(run, exit_code);
}
