/* _CrtMemState: taking one, comparing two, and printing one. */
#include "debug/checkpoints.h"

#include "api/host.h"
#include "debug/describe.h"
#include "debug/report.h"
#include "debug/roster.h"

enum { REMEMBERED_MAX = 256 };

/* A copy of a state is known by its contents. A variable that is used again takes back its own entry. */
struct remembered {
    const _CrtMemState *variable;
    const void *newest;
    size_t bytes_ever;
    uint32_t next_request;
};

/* Only touched while the roster is open. */
static struct remembered remembered[REMEMBERED_MAX];
static size_t entries_taken;

static struct remembered *entry_for(const _CrtMemState *variable)
{
    for (struct remembered *entry = remembered; entry < remembered + REMEMBERED_MAX; entry++)
        if (entry->variable == variable)
            return entry;
    return &remembered[entries_taken++ % REMEMBERED_MAX];
}

static bool is_entry_of(const struct remembered *entry, const _CrtMemState *state)
{
    return entry->variable && entry->newest == state->pBlockHeader && entry->bytes_ever == state->lTotalCount;
}

bool checkpoint_next_request(const _CrtMemState *state, uint32_t *request)
{
    const struct remembered *found = NULL;
    roster_open();
    for (const struct remembered *entry = remembered; entry < remembered + REMEMBERED_MAX; entry++)
        if (is_entry_of(entry, state) && (!found || entry->variable == state))
            found = entry;
    if (found)
        *request = found->next_request;
    roster_close();
    return found != NULL;
}

static bool is_counted(const struct debug_block *block)
{
    enum block_use use = block_use(block->header.type);
    return block_is_sealed(block) && (block->state == BLOCK_LIVE || block->state == BLOCK_KEPT) &&
           use < USE_COUNT && use != USE_IGNORE;
}

void _CrtMemCheckpoint(_CrtMemState *state)
{
    if (!state) {
        host_invalid_parameter(CALLER());
        return;
    }
    const struct block_list *list = roster_open();
    const struct roster_totals totals = roster_totals();
    _CrtMemState taken = {.pBlockHeader = (struct _CrtMemBlockHeader *)list->newest,
                          .lHighWaterCount = totals.peak_bytes,
                          .lTotalCount = totals.bytes_ever};
    for (const struct debug_block *block = NULL; (block = list_next(list, block));) {
        if (is_counted(block)) {
            taken.lCounts[block_use(block->header.type)]++;
            taken.lSizes[block_use(block->header.type)] += block->header.size;
        }
    }
    *entry_for(state) = (struct remembered){state, list->newest, totals.bytes_ever, debug_next_request()};
    roster_close();
    *state = taken;
}

int _CrtMemDifference(_CrtMemState *difference, const _CrtMemState *before, const _CrtMemState *after)
{
    if (!difference || !before || !after) {
        host_invalid_parameter(CALLER());
        return false;
    }
    bool differs = false;
    for (enum block_use use = 0; use < USE_COUNT; use++) {
        difference->lCounts[use] = after->lCounts[use] - before->lCounts[use];
        difference->lSizes[use] = after->lSizes[use] - before->lSizes[use];
        differs |= use_is_reported(use) && (difference->lCounts[use] || difference->lSizes[use]);
    }
    difference->lHighWaterCount = after->lHighWaterCount - before->lHighWaterCount;
    difference->lTotalCount = after->lTotalCount - before->lTotalCount;
    difference->pBlockHeader = NULL;
    return differs;
}

static void report_total(const char *label, size_t bytes)
{
    char line[DESCRIPTION_CAPACITY];
    struct text text = TEXT_IN(line);
    text_add(&text, label);
    text_add_unsigned(&text, bytes);
    text_add(&text, " bytes.\n");
    report_from_heap(_CRT_WARN, line);
}

void _CrtMemDumpStatistics(const _CrtMemState *state)
{
    if (!state) {
        host_invalid_parameter(CALLER());
        return;
    }
    for (int use = 0; use < USE_COUNT; use++) {
        char line[DESCRIPTION_CAPACITY];
        struct text text = TEXT_IN(line);
        /* Signed, because the state may be a difference. */
        text_add_signed(&text, (ptrdiff_t)state->lSizes[use]);
        text_add(&text, " bytes in ");
        text_add_signed(&text, (ptrdiff_t)state->lCounts[use]);
        text_add_char(&text, ' ');
        text_add(&text, type_name(use));
        text_add(&text, " Blocks.\n");
        report_from_heap(_CRT_WARN, line);
    }
    report_total("Largest number used: ", state->lHighWaterCount);
    report_total("Total allocations: ", state->lTotalCount);
}
