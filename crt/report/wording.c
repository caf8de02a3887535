#include "report/wording.h"

#include "base/attributes.h"
#include "check/finding_names.h"

#include <inttypes.h>

const struct rule *rule_for(enum finding_kind kind)
{
    static const struct rule rules[LAST_KIND + 1] = {
        [FINDING_DIRECT_LEAK] = {"direct-leak", "Nothing pointed to a block when the program exited."},
        [FINDING_INDIRECT_LEAK] = {"indirect-leak", "Only leaked blocks pointed to a block."},
        [FINDING_REACHABLE] = {"still-reachable", "A block was still allocated when the program exited."},
        [FINDING_OVERRUN] = {"overrun", "Memory after the end of a block was used."},
        [FINDING_UNDERRUN] = {"underrun", "Memory before the start of a block was used."},
        [FINDING_USE_AFTER_FREE] = {"use-after-free", "A block was used after it was freed."},
        [FINDING_DOUBLE_FREE] = {"double-free", "A block was freed twice."},
        [FINDING_INVALID_FREE] = {"invalid-free", "An address was freed that is not the start of a block."},
        [FINDING_MISMATCHED_FREE] = {"mismatched-release", "A block was released by the wrong function."},
        [FINDING_WRONG_SIZE] = {"wrong-size", "Sized delete was given another size than new was."},
        [FINDING_CRASH] = {"crash", "The program was ended by an exception."},
        [FINDING_ABORT] = {"abort", "The program called abort."},
        [FINDING_FAILED_ON_PURPOSE] = {"failed-on-purpose",
                                       "An allocation was refused, as fail-alloc asked."},
        [FINDING_DAMAGED_HEADER] = {"damaged-header", "The record below a block was overwritten."},
        [FINDING_WRONG_TYPE] = {"wrong-type", "A block was freed as another block type than its own."},
    };
    return &rules[kind];
}

const char *counted(struct arena *arena, uint64_t count, const char *noun)
{
    return arena_print(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *bytes_in_blocks(struct arena *arena, uint64_t bytes, uint64_t blocks)
{
    return arena_print(arena, "%s in %s", counted(arena, bytes, "byte"), counted(arena, blocks, "block"));
}

static const char *access_name(const struct findings_finding *facts)
{
    static const char *const names[] = {
        [FINDING_ACCESS_NONE] = "access",
        [FINDING_ACCESS_READ] = "read",
        [FINDING_ACCESS_WRITE] = "write",
        [FINDING_ACCESS_EXECUTE] = "execution",
    };
    return names[facts->access];
}

static const char *describe_block(struct arena *arena, const struct findings_finding *facts)
{
    return arena_print(arena, "a block of %s at 0x%" PRIx64, counted(arena, facts->bytes, "byte"),
                       facts->block);
}

static const char *describe_position(struct arena *arena, const struct findings_finding *facts)
{
    if (!facts->block)
        return arena_print(arena, "0x%" PRIx64, facts->address);
    return arena_print(arena, "offset %" PRId64 " of %s", (int64_t)(facts->address - facts->block),
                       describe_block(arena, facts));
}

static const char *describe_mismatch(struct arena *arena, const struct findings_finding *facts)
{
    static const struct {
        const char *allocator, *releaser;
    } families[] = {
        [FINDING_FAMILY_UNKNOWN] = {"an unknown function", "an unknown function"},
        [FINDING_FAMILY_MALLOC] = {"malloc", "free"},
        [FINDING_FAMILY_ALIGNED] = {"_aligned_malloc", "_aligned_free"},
        [FINDING_FAMILY_NEW] = {"new", "delete"},
        [FINDING_FAMILY_NEW_ARRAY] = {"new[]", "delete[]"},
        [FINDING_FAMILY_NEW_ALIGNED] = {"aligned new", "aligned delete"},
        [FINDING_FAMILY_NEW_ARRAY_ALIGNED] = {"aligned new[]", "aligned delete[]"},
    };
    return arena_print(arena, "%s came from %s and went to %s", describe_block(arena, facts),
                       families[facts->allocated_by].allocator, families[facts->released_by].releaser);
}

static const char *exception_name(uint64_t code)
{
    static const struct {
        uint32_t code;
        const char *name;
    } exceptions[] = {
        {0x20474343, "uncaught C++ exception"},
        {0x80000002, "misaligned access"},
        {0x80000003, "breakpoint"},
        {0xC0000005, "access violation"},
        {0xC0000006, "paging error"},
        {0xC000001D, "illegal instruction"},
        {0xC0000094, "division by zero"},
        {0xC0000095, "integer overflow"},
        {0xC0000096, "privileged instruction"},
        {0xC00000FD, "stack overflow"},
        {0xC0000374, "heap corruption"},
        {0xC0000409, "failed security check"},
        {0xC0000417, "invalid parameter"},
        {0xE06D7363, "uncaught C++ exception"},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].code == code)
            return exceptions[i].name;
    }
    return "unhandled exception";
}

static const char *describe_crash(struct arena *arena, const struct findings_finding *facts)
{
    const char *exception =
        arena_print(arena, "%s (0x%08" PRIX64 ")", exception_name(facts->detail), facts->detail);
    if (facts->access == FINDING_ACCESS_NONE)
        return exception;
    return arena_print(arena, "%s: %s at %s", exception, access_name(facts), describe_position(arena, facts));
}

static const char *describe(struct arena *arena, const struct findings_finding *facts)
{
    switch ((enum finding_kind)facts->kind) {
    case FINDING_DIRECT_LEAK:
    case FINDING_INDIRECT_LEAK:
    case FINDING_REACHABLE:
        return bytes_in_blocks(arena, facts->bytes, facts->count);
    case FINDING_OVERRUN:
    case FINDING_UNDERRUN:
    case FINDING_USE_AFTER_FREE:
        return arena_print(arena, "%s at %s", access_name(facts), describe_position(arena, facts));
    case FINDING_DOUBLE_FREE:
    case FINDING_WRONG_TYPE:
        break;
    case FINDING_INVALID_FREE:
        return arena_print(arena, "%s is not the start of a block", describe_position(arena, facts));
    case FINDING_MISMATCHED_FREE:
        return describe_mismatch(arena, facts);
    case FINDING_WRONG_SIZE:
        return arena_print(arena, "%s was deleted as %s", describe_block(arena, facts),
                           counted(arena, facts->detail, "byte"));
    case FINDING_CRASH:
        return describe_crash(arena, facts);
    case FINDING_ABORT:
        return "the program called abort";
    case FINDING_FAILED_ON_PURPOSE:
        return arena_print(arena, "request %" PRIu64 ", for %s", facts->detail,
                           counted(arena, facts->bytes, "byte"));
    case FINDING_DAMAGED_HEADER:
        return arena_print(arena, "the bytes below the block at 0x%" PRIx64 " were overwritten",
                           facts->block);
    }
    return describe_block(arena, facts);
}

const char *finding_headline(struct arena *arena, const struct finding *finding)
{
    const struct findings_finding *facts = &finding->facts;
    bool repeated = !finding_is_leak(finding) && facts->count > 1;
    return arena_print(arena, "%s: %s%s", finding_kind_name((enum finding_kind)facts->kind),
                       describe(arena, facts),
                       repeated ? arena_print(arena, " (%s)", counted(arena, facts->count, "time")) : "");
}

static const char *fault_title(const struct findings_finding *facts)
{
    static const char *const moments[] = {
        [FINDING_AT_ACCESS] = "happened",
        [FINDING_AT_RELEASE] = "found when it was released",
        [FINDING_AT_EVICTION] = "found later, when another block was released",
        [FINDING_AT_EXIT] = "found at exit",
    };
    switch (facts->kind) {
    case FINDING_DOUBLE_FREE:
        return "freed again";
    case FINDING_INVALID_FREE:
    case FINDING_MISMATCHED_FREE:
    case FINDING_WRONG_SIZE:
    case FINDING_WRONG_TYPE:
        return "released";
    case FINDING_FAILED_ON_PURPOSE:
        return "requested";
    default:
        return moments[facts->moment];
    }
}

const char *finding_stack_title(const struct finding *finding, enum stack_role role)
{
    if (role == STACK_FAULT)
        return fault_title(&finding->facts);
    return role == STACK_FREE ? "freed" : "allocated";
}
