#include "check/faults.h"

#include "check/guard_pages.h"
#include "check/notes.h"
#include "check/output.h"
#include "check/trace.h"
#include "debug/layout.h"

static const uint8_t kinds[] = {
    [FAULT_OVERRUN] = FINDING_OVERRUN,
    [FAULT_UNDERRUN] = FINDING_UNDERRUN,
    [FAULT_WRITE_AFTER_FREE] = FINDING_USE_AFTER_FREE,
    [FAULT_DOUBLE_FREE] = FINDING_DOUBLE_FREE,
    [FAULT_INVALID_FREE] = FINDING_INVALID_FREE,
    [FAULT_MISMATCH] = FINDING_MISMATCHED_FREE,
    [FAULT_WRONG_SIZE] = FINDING_WRONG_SIZE,
    [FAULT_WRONG_TYPE] = FINDING_WRONG_TYPE,
    [FAULT_DAMAGED_HEADER] = FINDING_DAMAGED_HEADER,
};

static const uint8_t families[] = {
    [FAMILY_MALLOC] = FINDING_FAMILY_MALLOC,
    [FAMILY_ALIGNED] = FINDING_FAMILY_ALIGNED,
    [FAMILY_NEW] = FINDING_FAMILY_NEW,
    [FAMILY_NEW_ARRAY] = FINDING_FAMILY_NEW_ARRAY,
    [FAMILY_ALIGNED_NEW] = FINDING_FAMILY_NEW_ALIGNED,
    [FAMILY_ALIGNED_NEW_ARRAY] = FINDING_FAMILY_NEW_ARRAY_ALIGNED,
    [FAMILY_ANY] = FINDING_FAMILY_UNKNOWN,
};

void faults_describe_block(struct findings_finding *finding, const struct debug_block *block)
{
    finding->allocation_stack = noted_stack(block, NOTE_ALLOCATION_STACK);
    finding->block = (uintptr_t)block_data(block);
    if (!block_is_sealed(block))
        return;
    finding->bytes = block->header.size;
    finding->allocated_by =
        block->family < COUNT_OF(families) ? families[block->family] : FINDING_FAMILY_UNKNOWN;
    if (block->state != BLOCK_LIVE)
        finding->free_stack = noted_stack(block, NOTE_FREE_STACK);
}

static void describe_hidden_block(struct findings_finding *finding, const void *address)
{
    struct debug_block *block = guard_pages_reveal(address);
    if (block != NULL) {
        faults_describe_block(finding, block);
        guard_pages_hide(block);
    }
}

static bool is_damage(enum fault_kind kind)
{
    return kind == FAULT_OVERRUN || kind == FAULT_UNDERRUN || kind == FAULT_WRITE_AFTER_FREE ||
           kind == FAULT_DAMAGED_HEADER;
}

void faults_report(const struct debug_fault *fault, enum finding_moment moment)
{
    struct findings_finding finding = {
        .kind = kinds[fault->kind],
        .moment = moment,
        .fault_stack = moment == FINDING_AT_EXIT ? FINDINGS_NONE : trace_from_caller(fault->caller),
        .access = is_damage(fault->kind) ? FINDING_ACCESS_WRITE : FINDING_ACCESS_NONE,
        .released_by = fault->kind == FAULT_MISMATCH ? families[fault->released_by] : FINDING_FAMILY_UNKNOWN,
        .address = (uintptr_t)fault->address,
        .detail = fault->kind == FAULT_WRONG_SIZE ? fault->given_size : 0,
    };
    if (fault->block != NULL)
        faults_describe_block(&finding, fault->block);
    else if (fault->kind == FAULT_DOUBLE_FREE)
        describe_hidden_block(&finding, fault->address);
    output_fault(&finding);
}

void faults_examine(const struct debug_block *block, enum finding_moment moment)
{
    struct debug_fault fault;
    if (unlikely(!block_is_sealed(block)))
        faults_report(&(struct debug_fault){.kind = block_breakage(block), .block = block, .address = block},
                      moment);
    else if (unlikely(debug_find_damage(block, &fault)))
        faults_report(&fault, moment);
}
