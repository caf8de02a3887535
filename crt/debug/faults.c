#include "debug/faults.h"

#include "api/blocks.h"
#include "base/attributes.h"
#include "debug/describe.h"
#include "debug/layout.h"
#include "debug/report.h"

static const char *const makers[] = {
    [FAMILY_MALLOC] = "malloc",
    [FAMILY_ALIGNED] = "_aligned_malloc",
    [FAMILY_NEW] = "new",
    [FAMILY_NEW_ARRAY] = "new[]",
    [FAMILY_ALIGNED_NEW] = "aligned new",
    [FAMILY_ALIGNED_NEW_ARRAY] = "aligned new[]",
};

static const char *const releasers[] = {
    [FAMILY_MALLOC] = "free",
    [FAMILY_ALIGNED] = "_aligned_free",
    [FAMILY_NEW] = "delete",
    [FAMILY_NEW_ARRAY] = "delete[]",
    [FAMILY_ALIGNED_NEW] = "aligned delete",
    [FAMILY_ALIGNED_NEW_ARRAY] = "aligned delete[]",
};

static void add_block_at(struct text *text, const char *opening, const void *address, const char *rest)
{
    text_add(text, opening);
    text_add_address(text, address);
    text_add(text, rest);
}

/* Microsoft's assertion comes first, for the tools that look for it, and then what it means. */
static void describe_bad_pointer(struct text *text, const struct debug_fault *fault)
{
    text_add(text, "Assertion failed: _CrtIsValidHeapPointer(block)\n");
    if (fault->kind == FAULT_DOUBLE_FREE)
        add_block_at(text, "The block at ", fault->address, " has already been freed.\n");
    else
        add_block_at(text, "The address ", fault->address, " is not the start of a heap block.\n");
}

static void describe_mismatch(struct text *text, const struct debug_fault *fault)
{
    enum block_family made_by = fault->block->family;
    if (made_by == FAMILY_ALIGNED && fault->released_by == FAMILY_MALLOC) {
        add_block_at(text, "The Block at ", fault->address,
                     " was allocated by aligned routines, use _aligned_free()\n");
    } else if (made_by == FAMILY_MALLOC && fault->released_by == FAMILY_ALIGNED) {
        add_block_at(text, "The block at ", fault->address,
                     " was not allocated by _aligned routines, use free()\n");
    } else {
        add_block_at(text, "The block at ", fault->address, " was allocated by ");
        text_add(text, makers[made_by]);
        text_add(text, " but released by ");
        text_add(text, releasers[fault->released_by]);
        text_add(text, ".\n");
    }
}

static void describe_wrong_size(struct text *text, const struct debug_fault *fault)
{
    add_block_at(text, "The block at ", fault->address, " is ");
    text_add_unsigned(text, fault->block->header.size);
    text_add(text, " bytes long but was deleted as ");
    text_add_unsigned(text, fault->given_size);
    text_add(text, " bytes.\n");
}

/* Returns the type of the report. */
static int describe_fault(struct text *text, const struct debug_fault *fault)
{
    const struct block_facts facts = fault->block ? facts_of(fault->block) : (struct block_facts){0};
    int type = _CRT_ASSERT;
    switch (fault->kind) {
    case FAULT_DOUBLE_FREE:
    case FAULT_INVALID_FREE:
        describe_bad_pointer(text, fault);
        break;
    case FAULT_WRONG_TYPE:
        text_add(text, "Assertion failed: header->_block_use == block_use || "
                       "header->_block_use == _CRT_BLOCK && block_use == _NORMAL_BLOCK\n");
        break;
    case FAULT_DAMAGED_HEADER:
        text_add(text, "Assertion failed: is_block_type_valid(header->_block_use)\n");
        add_block_at(text, "The header of the block at ", fault->address, " has been overwritten.\n");
        break;
    case FAULT_MISMATCH:
        describe_mismatch(text, fault);
        type = _CRT_ERROR;
        break;
    case FAULT_WRONG_SIZE:
        describe_wrong_size(text, fault);
        type = _CRT_ERROR;
        break;
    default:
        describe_damage(text, fault->kind, &facts);
        return _CRT_ERROR;
    }
    describe_allocation(text, &facts);
    return type;
}

static COLD void raise_fault(enum fault_kind kind, const struct debug_block *block, const void *address,
                             const struct call *call)
{
    const struct debug_fault fault = {kind, block, address, call->family, call->stated_size, call->caller};
    if (debug_observer) {
        debug_observer->fault(&fault);
        return;
    }
    char bytes[DESCRIPTION_CAPACITY];
    struct text text = TEXT_IN(bytes);
    int type = describe_fault(&text, &fault);
    report_from_heap(type, bytes);
}

void blocks_reject(const void *pointer, const struct call *call)
{
    raise_fault(FAULT_INVALID_FREE, NULL, pointer, call);
}

/* The record of an aligned block lies at no fixed place, so any address in a free slot counts for those. */
static bool was_freed(const void *data, const struct call *call)
{
    size_t size;
    return family_is_aligned(call->family) ||
           heap_size((const struct debug_block *)data - 1, &size) == VERDICT_FREED;
}

static COLD void diagnose(const void *data, const struct call *call)
{
    struct heap_block memory;
    if (!heap_find(data, &memory)) {
        raise_fault(was_freed(data, call) ? FAULT_DOUBLE_FREE : FAULT_INVALID_FREE, NULL, data, call);
        return;
    }
    const struct debug_block *block = block_in(memory);
    const struct debug_block *place = block_place_in(memory);
    if (block)
        raise_fault(block_data(block) == data ? FAULT_DOUBLE_FREE : FAULT_INVALID_FREE, block, data, call);
    else if (place && place + 1 == data)
        raise_fault(block_breakage(place), place, data, call);
    else
        raise_fault(block_is_hidden(memory.start) ? FAULT_DOUBLE_FREE : FAULT_INVALID_FREE, NULL, data, call);
}

static void check_guards(struct debug_block *block, const struct call *call)
{
    const void *underrun = block_damage(block, FAULT_UNDERRUN);
    const void *overrun = block_damage(block, FAULT_OVERRUN);
    if (underrun)
        raise_fault(FAULT_UNDERRUN, block, underrun, call);
    if (overrun)
        raise_fault(FAULT_OVERRUN, block, overrun, call);
    if (underrun || overrun)
        block_write_guards(block);
}

struct debug_block *inspect_any_block(const void *data, enum block_action action, const struct call *call)
{
    struct debug_block *block = block_live_at(data);
    if (!block) {
        diagnose(data, call);
        return NULL;
    }
    if (action == ACTION_MEASURE)
        return block;
    check_guards(block, call);
    if (!has_right_family(block, call))
        raise_fault(FAULT_MISMATCH, block, data, call);
    else if (!has_right_size(block, call))
        raise_fault(FAULT_WRONG_SIZE, block, data, call);
    else if (action == ACTION_FREE && !has_right_type(block, call))
        raise_fault(FAULT_WRONG_TYPE, block, data, call);
    return block;
}
