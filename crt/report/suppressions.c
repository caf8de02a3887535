#include "report/suppressions.h"

#include "report/names.h"
#include "report/stacks.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_QUOTE = 60 };

static const char blanks[] = " \t";

/* Cuts a line down to what it says. A `#` inside a word is no comment: lambdas have one in their names. */
static char *trim(char *line)
{
    line += strspn(line, blanks);
    size_t length = 0;
    while (line[length] && !(line[length] == '#' && (length == 0 || strchr(blanks, line[length - 1]))))
        length++;
    while (length > 0 && strchr(blanks, line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

/* Returns NULL, or what is wrong with the line. */
static const char *parse_line(struct arena *arena, struct list *suppressions, char *line)
{
    static const char prefix[] = "leak:";
    line = trim(line);
    if (!*line)
        return NULL;
    if (strncmp(line, prefix, strlen(prefix)) != 0) {
        return arena_print(arena, "expected leak:PATTERN, found '%s'",
                           name_printable(arena, arena_print(arena, "%.*s", LONGEST_QUOTE, line)));
    }
    line += strlen(prefix);
    line += strspn(line, blanks);
    if (!*line)
        return "there is no pattern after leak:";

    struct suppression *suppression = arena_alloc(arena, sizeof(*suppression));
    suppression->pattern = name_printable(arena, line);
    suppression->folded = path_folded(arena, suppression->pattern);
    const char *colon = strrchr(line, ':');
    suppression->is_place = strstr(suppression->folded, "0x") || (colon && isdigit((unsigned char)colon[1]));
    list_add(arena, suppressions, suppression);
    return NULL;
}

const char *suppressions_parse(struct arena *arena, struct list *suppressions, const char *file_name,
                               const char *text, size_t size)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    file_name = name_printable(arena, file_name);
    if (memchr(text, '\0', size))
        return arena_print(arena, "%s holds zero bytes, as UTF-16 does: save it as UTF-8", file_name);

    char *line = arena_copy(arena, text, size);
    for (size_t number = 1; *line; number++) {
        /* On any line, because files get joined. */
        if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
            line += strlen(byte_order_mark);
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (end[0] == '\r');
        next += next[0] == '\n';
        *end = '\0';
        const char *error = parse_line(arena, suppressions, line);
        if (error)
            return arena_print(arena, "%s:%zu: %s", file_name, number, error);
        line = next;
    }
    return NULL;
}

/* The first place in [text, end) that holds the piece, or NULL. */
static const char *find_piece(const char *text, const char *end, const char *piece, size_t length)
{
    for (; (size_t)(end - text) >= length; text++) {
        if (length == 0 || (*text == *piece && memcmp(text, piece, length) == 0))
            return text;
    }
    return NULL;
}

bool pattern_matches(const char *pattern, const char *text)
{
    const char *end = text + strlen(text);
    bool anchored = *pattern == '^';
    pattern += anchored;
    /* Taking each piece at its first place leaves the most room for the rest, so nothing is tried twice. */
    for (;;) {
        size_t length = strcspn(pattern, "*");
        bool last = pattern[length] == '\0';
        size_t left = (size_t)(end - text);
        if (last && length > 0 && pattern[length - 1] == '$') {
            length--;
            return (anchored ? left == length : left >= length) && memcmp(end - length, pattern, length) == 0;
        }
        text = find_piece(text, anchored && left > length ? text + length : end, pattern, length);
        if (!text || last)
            return text != NULL;
        text += length;
        pattern += length + 1;
        anchored = false;
    }
}

static struct suppression *match_function(const struct list *suppressions, const char *function)
{
    for (size_t i = 0; function && i < suppressions->count; i++) {
        struct suppression *suppression = suppressions->items[i];
        if (pattern_matches(suppression->pattern, function))
            return suppression;
    }
    return NULL;
}

struct matcher {
    const struct list *suppressions;
    /* Only these are compared with places, so that `leak:add` cannot match the digits of an offset. */
    struct list for_places;
    /* Files and modules recur in many frames. To struct suppression, or to the matcher itself for no match.
     */
    struct table paths;
    struct arena scratch;
};

static struct suppression *match_folded(struct matcher *matcher, const struct list *suppressions,
                                        const char *path)
{
    const char *folded = path_folded(&matcher->scratch, path);
    const char *base_name = path_base_name(folded);
    for (size_t i = 0; i < suppressions->count; i++) {
        struct suppression *suppression = suppressions->items[i];
        if (pattern_matches(suppression->folded, folded) || pattern_matches(suppression->folded, base_name))
            return suppression;
    }
    return NULL;
}

static struct suppression *match_path(struct matcher *matcher, const char *path)
{
    void **known = table_slot(&matcher->scratch, &matcher->paths, path, strlen(path));
    if (!*known) {
        struct suppression *match = match_folded(matcher, matcher->suppressions, path);
        *known = match ? (void *)match : matcher;
    }
    return *known == matcher ? NULL : *known;
}

static const char *file_and_line(struct arena *arena, const char *file, uint32_t line)
{
    return arena_print(arena, "%s:%" PRIu32, file, line);
}

static struct suppression *match_symbol(struct matcher *matcher, const struct symbol *symbol)
{
    struct suppression *match = match_function(matcher->suppressions, symbol->function);
    if (!match && symbol->file)
        match = match_path(matcher, symbol->file);
    if (!match && symbol->file && matcher->for_places.count > 0) {
        match = match_folded(matcher, &matcher->for_places,
                             file_and_line(&matcher->scratch, symbol->file, symbol->line));
    }
    return match;
}

static struct suppression *match_frame(struct matcher *matcher, const struct frame *frame)
{
    struct suppression *match = frame->module ? match_path(matcher, frame->module->path) : NULL;
    for (const struct symbol *symbol = frame->symbols; symbol && !match; symbol = symbol->caller)
        match = match_symbol(matcher, symbol);
    return match ? match : match_folded(matcher, &matcher->for_places, frame->place);
}

/* Hidden start-up frames take no part: a pattern for the runtime's module would match every stack there. */
static struct suppression *match_stack(struct matcher *matcher, const struct stack *stack)
{
    size_t count = stack ? stack_shown_frames(stack) : 0;
    for (size_t i = 0; i < count; i++) {
        struct frame *frame = stack->frames[i];
        if (!frame->matched)
            frame->suppression = match_frame(matcher, frame);
        frame->matched = true;
        if (frame->suppression)
            return frame->suppression;
    }
    return NULL;
}

static void remove_matches(struct report *report, struct matcher *matcher)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        struct finding *finding = report->findings.items[i];
        struct suppression *match =
            finding_is_leak(finding) ? match_stack(matcher, finding->stacks[STACK_ALLOCATION]) : NULL;
        if (!match) {
            report->findings.items[kept++] = finding;
            continue;
        }
        if (match->matches.findings == 0)
            list_add(&report->arena, &report->used_suppressions, match);
        tally_add(&match->matches, finding);
        tally_add(&report->suppressed, finding);
    }
    report->findings.count = kept;
}

static bool has_direct_leak(const struct report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = report->findings.items[i];
        if (finding->facts.kind == FINDING_DIRECT_LEAK)
            return true;
    }
    return false;
}

static void remove_indirect_leaks(struct report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        struct finding *finding = report->findings.items[i];
        if (finding->facts.kind == FINDING_INDIRECT_LEAK)
            tally_add(&report->suppressed, finding);
        else
            report->findings.items[kept++] = finding;
    }
    report->findings.count = kept;
}

void report_suppress(struct report *report, const struct list *suppressions)
{
    if (suppressions->count == 0)
        return;
    bool had_direct_leak = has_direct_leak(report);
    struct matcher matcher = {.suppressions = suppressions};
    for (size_t i = 0; i < suppressions->count; i++) {
        struct suppression *suppression = suppressions->items[i];
        if (suppression->is_place)
            list_add(&matcher.scratch, &matcher.for_places, suppression);
    }
    remove_matches(report, &matcher);
    arena_release(&matcher.scratch);
    /* Every indirect leak hangs from a direct one, so these all hang from leaks that the user accepts. */
    if (had_direct_leak && !has_direct_leak(report))
        remove_indirect_leaks(report);
}

const char *suppression_for(struct arena *arena, const struct finding *leak)
{
    struct site site = stack_site(leak->stacks[STACK_ALLOCATION]);
    if (!site.frame)
        return NULL;
    const struct symbol *symbol = site.symbol;
    const char *name = site.frame->place;
    /* Nearly every stack holds main(), so its name would suppress them all. */
    if (symbol->function && !symbol->is_guess && !function_is_main(symbol->function))
        name = symbol->function;
    else if (symbol->file)
        name = file_and_line(arena, path_base_name(symbol->file), symbol->line);
    return arena_print(arena, "^%s$", name);
}
