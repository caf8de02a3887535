#include "debug/describe.h"

#include "debug/file_names.h"

struct block_facts facts_of(const struct debug_block *block)
{
    const struct block_header *header = &block->header;
    if (!block_is_sealed(block))
        return (struct block_facts){.data = block + 1, .type = USE_COUNT};
    return (struct block_facts){block_data(block), header->file, header->line,
                                header->type,      header->size, header->request};
}

const char *type_name(int type)
{
    static const char *const names[USE_COUNT] = {"Free", "Normal", "CRT", "Ignore", "Client"};
    return block_use(type) < USE_COUNT ? names[block_use(type)] : "Damaged";
}

void describe_origin(struct text *text, const struct block_facts *facts)
{
    char name[FILE_NAME_CAPACITY];
    text_add(text, file_name_read(facts->file, name, sizeof name) ? name : "#File Error#");
    text_add_char(text, '(');
    text_add_signed(text, facts->line);
    text_add_char(text, ')');
}

void describe_allocation(struct text *text, const struct block_facts *facts)
{
    if (!facts->file)
        return;
    text_add(text, "\nMemory allocated at ");
    describe_origin(text, facts);
    text_add(text, ".\n");
}

static const char *explanation(enum fault_kind kind)
{
    switch (kind) {
    case FAULT_OVERRUN:
        return "to memory after end of heap buffer";
    case FAULT_WRITE_AFTER_FREE:
        return "to a heap buffer that was freed";
    default:
        return "to memory before start of heap buffer";
    }
}

void describe_damage(struct text *text, enum fault_kind kind, const struct block_facts *facts)
{
    text_add(text, "HEAP CORRUPTION DETECTED: ");
    if (kind == FAULT_WRITE_AFTER_FREE) {
        text_add(text, "on top of Free block at ");
    } else {
        text_add(text, kind == FAULT_OVERRUN ? "after " : "before ");
        text_add(text, type_name(facts->type));
        text_add(text, " block (#");
        text_add_signed(text, facts->request);
        text_add(text, ") at ");
    }
    text_add_address(text, facts->data);
    text_add(text, ".\nCRT detected that the application wrote ");
    text_add(text, explanation(kind));
    text_add(text, ".\n");
    describe_allocation(text, facts);
}
