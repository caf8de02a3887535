#include "check/census.h"

#include "check/faults.h"
#include "check/guard_pages.h"
#include "check/live_blocks.h"
#include "check/notes.h"
#include "check/output.h"

/* The blocks of one kind from one stack. A stack's groups hang from it, and all groups from `newest`. */
struct group {
    uint32_t sibling;
    uint32_t older;
    uint32_t kind;
    uint32_t stack;
    size_t count;
    size_t bytes;
    const void *block;
};

static uint32_t newest;

static void write_group(const struct group *group)
{
    output_finding(&(struct findings_finding){.kind = group->kind,
                                              .moment = FINDING_AT_EXIT,
                                              .allocation_stack = group->stack,
                                              .count = group->count,
                                              .bytes = group->bytes,
                                              .block = (uintptr_t)group->block});
}

static void tally(const struct debug_block *block, enum finding_kind kind)
{
    static uint32_t groups_without_stack;
    struct group one = {.kind = kind,
                        .stack = noted_stack(block, NOTE_ALLOCATION_STACK),
                        .count = 1,
                        .bytes = block->header.size,
                        .block = block_data(block)};
    uint32_t *link = one.stack != FINDINGS_NONE ? &stacks_at(one.stack)->groups : &groups_without_stack;
    while (*link != 0) {
        struct group *group = arena_at(*link);
        if (group->kind == kind) {
            group->count++;
            group->bytes += one.bytes;
            return;
        }
        link = &group->sibling;
    }
    *link = arena_alloc(sizeof one);
    if (*link == 0) {
        write_group(&one);
        return;
    }
    one.older = newest;
    newest = *link;
    *(struct group *)arena_at(newest) = one;
}

static void count_live(const struct debug_block *block, enum census_scope scope, struct findings_end *end)
{
    if (block_is_exempt(block))
        return;
    end->live_blocks++;
    end->live_bytes += block->header.size;
    enum mark mark = block->observed[NOTE_MARK];
    if (scope != CENSUS_DAMAGE_ONLY && (mark == MARK_DIRECT || mark == MARK_INDIRECT))
        tally(block, (enum finding_kind)mark);
    else if (scope == CENSUS_ALL_BLOCKS)
        tally(block, FINDING_REACHABLE);
}

/* A thread may have been killed while it made or freed the block. The notes are the last thing written. */
static bool is_settled(const struct debug_block *block)
{
    size_t note = block->state == BLOCK_LIVE ? NOTE_ALLOCATION_STACK : NOTE_FREE_STACK;
    return noted_stack(block, note) != FINDINGS_NONE;
}

void census_take(enum census_scope scope, struct findings_end *end)
{
    for (struct heap_block at = {0}; heap_next(at.start, &at);) {
        guard_pages_settle(at);
        const struct debug_block *block = block_place_in(at);
        if (block == NULL)
            continue;
        if (is_settled(block))
            faults_examine(block, FINDING_AT_EXIT);
        if (block_is_sealed(block) && block->state == BLOCK_LIVE)
            count_live(block, scope, end);
    }
    for (uint32_t id = newest; id != 0; id = ((const struct group *)arena_at(id))->older)
        write_group(arena_at(id));
}
