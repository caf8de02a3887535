#include "debug/hooks.h"

#include <windows.h>

#include "debug/report.h"

void hooks_break(uint32_t request)
{
    if (!IsDebuggerPresent()) {
        char bytes[DESCRIPTION_CAPACITY];
        struct text text = TEXT_IN(bytes);
        text_add(&text, "crtheap: breaking at allocation request ");
        text_add_unsigned(&text, request);
        text_add_char(&text, '\n');
        os_write_error(bytes, text.length);
    }
    DebugBreak();
}

static COLD void report_refusal(int operation, const struct block_facts *facts)
{
    static const char *const operations[] = {
        [_HOOK_ALLOC] = "allocation", [_HOOK_REALLOC] = "re-allocation", [_HOOK_FREE] = "free"};
    char bytes[DESCRIPTION_CAPACITY];
    struct text text = TEXT_IN(bytes);
    text_add(&text, "Client hook ");
    text_add(&text, operations[operation]);
    text_add(&text, " failure");
    if (facts->file && operation != _HOOK_FREE) {
        text_add(&text, " at file ");
        text_add(&text, facts->file);
        text_add(&text, " line ");
        text_add_signed(&text, facts->line);
    }
    text_add(&text, ".\n");
    report_from_heap(_CRT_WARN, bytes);
}

bool hooks_ask(int operation, const struct block_facts *facts)
{
    _CRT_ALLOC_HOOK hook = settings.alloc_hook;
    if (!hook || hook(operation, (void *)facts->data, facts->size, facts->type, facts->request,
                      (const unsigned char *)facts->file, facts->line))
        return true;
    report_refusal(operation, facts);
    return false;
}

bool hooks_ask_to_free(const struct debug_block *block)
{
    const struct block_facts facts = facts_of(block);
    return hooks_ask(_HOOK_FREE, &facts);
}

bool hooks_accept_type(int type)
{
    if (type == USE_NORMAL || type == USE_IGNORE || block_use(type) == USE_CRT ||
        block_use(type) == USE_CLIENT)
        return true;
    char message[] = "Error: memory allocation: bad memory block type.\n";
    report_from_heap(_CRT_ERROR, message);
    return false;
}
