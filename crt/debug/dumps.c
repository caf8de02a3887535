/* The object and leak dumps, and the visit of client blocks. */
#include <string.h>

#include "api/host.h"
#include "base/bits.h"
#include "debug/checkpoints.h"
#include "debug/describe.h"
#include "debug/report.h"
#include "debug/survey.h"

enum { PREVIEW_LENGTH = 16 };

struct dump {
    bool has_first_request; /* whether `first_request` ends the dump, or else `end` does */
    uint32_t first_request;
    const void *end;
    struct block_facts facts; /* of the block found */
    unsigned char preview[PREVIEW_LENGTH];
};

static bool is_past_end(const struct dump *dump, const struct debug_block *block)
{
    if (!dump->has_first_request)
        return &block->header == dump->end;
    uint32_t now = debug_next_request();
    return block_is_numbered(block) &&
           request_age((uint32_t)block->header.request, now) > request_age(dump->first_request, now);
}

static bool is_live(const struct debug_block *block)
{
    return block_holding(block) == block && block->state == BLOCK_LIVE;
}

static enum survey_step find_object(const struct debug_block *block, void *context)
{
    struct dump *dump = context;
    if (is_past_end(dump, block))
        return SURVEY_END;
    if (!use_is_reported(block_use(block->header.type)) || !is_live(block))
        return SURVEY_SKIP;
    dump->facts = facts_of(block);
    memcpy(dump->preview, dump->facts.data, min_size(dump->facts.size, PREVIEW_LENGTH));
    return SURVEY_PAUSE;
}

static void report_line(const char *line)
{
    char bytes[DESCRIPTION_CAPACITY];
    text_add(&TEXT_IN(bytes), line);
    report_from_heap(_CRT_WARN, bytes);
}

static void report_block(const struct block_facts *facts)
{
    static const char *const uses[USE_COUNT] = {
        [USE_NORMAL] = "normal", [USE_CRT] = "crt", [USE_CLIENT] = "client"};
    char bytes[DESCRIPTION_CAPACITY];
    struct text text = TEXT_IN(bytes);
    if (facts->file) {
        describe_origin(&text, facts);
        text_add(&text, " : ");
    }
    text_add_char(&text, '{');
    text_add_signed(&text, facts->request);
    text_add(&text, "} ");
    text_add(&text, uses[block_use(facts->type)]);
    text_add(&text, " block at ");
    text_add_address(&text, facts->data);
    if (block_use(facts->type) != USE_NORMAL) {
        text_add(&text, ", subtype ");
        size_t digits = text.length;
        text_add_hex(&text, (size_t)_BLOCK_SUBTYPE(facts->type), 1);
        for (; digits < text.length; digits++)
            bytes[digits] |= 'a' - 'A'; /* lower case; digits have that bit already */
    }
    text_add(&text, ", ");
    text_add_unsigned(&text, facts->size);
    text_add(&text, " bytes long.\n");
    report_from_heap(_CRT_WARN, bytes);
}

static void report_data(const unsigned char *data, size_t length)
{
    char bytes[DESCRIPTION_CAPACITY];
    struct text text = TEXT_IN(bytes);
    text_add(&text, " Data: <");
    for (size_t i = 0; i < length; i++)
        text_add_char(&text, (char)(data[i] >= ' ' && data[i] <= '~' ? data[i] : ' '));
    text_add(&text, "> ");
    for (size_t i = 0; i < length; i++) {
        text_add_hex(&text, data[i], 2);
        text_add_char(&text, ' ');
    }
    text_add_char(&text, '\n');
    report_from_heap(_CRT_WARN, bytes);
}

static void dump_objects(struct survey survey, struct dump *dump)
{
    report_line("Dumping objects ->\n");
    while (survey_resume(&survey, find_object, dump)) {
        report_block(&dump->facts);
        _CRT_DUMP_CLIENT dump_client = settings.dump_client;
        if (dump_client && block_use(dump->facts.type) == USE_CLIENT)
            dump_client((void *)dump->facts.data, dump->facts.size);
        else
            report_data(dump->preview, min_size(dump->facts.size, PREVIEW_LENGTH));
    }
    report_line("Object dump complete.\n");
}

void _CrtMemDumpAllObjectsSince(const _CrtMemState *state)
{
    struct dump dump = {.end = state ? state->pBlockHeader : NULL};
    if (dump.end)
        dump.has_first_request = checkpoint_next_request(state, &dump.first_request);
    dump_objects(survey_start(), &dump);
}

int _CrtDumpMemoryLeaks(void)
{
    struct dump dump = {0};
    const struct survey start = survey_start();
    struct survey probe = start;
    if (!survey_resume(&probe, find_object, &dump))
        return false;
    report_line("Detected memory leaks!\n");
    dump_objects(start, &dump);
    return true;
}

static enum survey_step find_client(const struct debug_block *block, void *context)
{
    if (block_use(block->header.type) != USE_CLIENT || !is_live(block))
        return SURVEY_SKIP;
    *(void **)context = block_data(block);
    return SURVEY_PAUSE;
}

void _CrtDoForAllClientObjects(void (*visit)(void *data, void *context), void *context)
{
    if (!visit) {
        host_invalid_parameter(CALLER());
        return;
    }
    if (!flag_is_set(_CRTDBG_ALLOC_MEM_DF))
        return;
    struct survey survey = survey_start();
    for (void *data; survey_resume(&survey, find_client, &data);)
        visit(data, context);
}
