/* x86 code has no unwind data, so this follows frame pointers. Optimised functions keep none, and the chain
 * then skips their callers or breaks. Such a function's return address is looked for on the stack: it is the
 * word that follows a call whose target lies just before the address that we are at. */
#include "check/unwind.h"

#include "base/attributes.h"
#include "check/images.h"
#include "check/teb.h"

enum {
    MAX_FUNCTION_SIZE = 4096,
    MAX_FRAME_WORDS = 160,
    LONGEST_PROLOG = 24,
    UNKNOWN = 0,
};

/* Instruction encodings. */
enum {
    CALL_RELATIVE = 0xE8,
    JUMP_RELATIVE = 0xE9,
    RELATIVE_SIZE = 5,
    CALL_THROUGH_SLOT = 0x15FF,
    JUMP_THROUGH_SLOT = 0x25FF,
    THROUGH_SLOT_SIZE = 6,
    CALL_INDIRECT = 0x10FF,
    INDIRECT_OPERATION_MASK = 0x38FF,
    LONGEST_CALL = IMAGE_LOOK_BACK,
    SUBTRACT_BYTE_FROM_ESP = 0xEC83,
    SUBTRACT_WORD_FROM_ESP = 0xEC81,
    PUSH_EBP = 0x55,
    MOV_EBP_ESP = 0xEC8B,
    MOV_EBP_ESP_GNU = 0xE589,
    MOV_EDI_EDI = 0xFF8B,
};

struct frame {
    uintptr_t address;
    const uintptr_t *esp;
    const uintptr_t *ebp; /* the next frame record, or whatever else the register holds */
};

static uint8_t byte_at(uintptr_t address)
{
    return *(const uint8_t *)address;
}

static uint16_t pair_at(uintptr_t address)
{
    uint16_t pair;
    __builtin_memcpy(&pair, (const void *)address, sizeof pair);
    return pair;
}

static uintptr_t word_at(uintptr_t address)
{
    uintptr_t word;
    __builtin_memcpy(&word, (const void *)address, sizeof word);
    return word;
}

/* The image whose code holds `address`, with room for one instruction on either side. */
static const struct image *code_at(uintptr_t address)
{
    const struct image *image = images_find(address);
    bool inside =
        image != NULL && address >= image->code_start && address + THROUGH_SLOT_SIZE <= image->code_end;
    return inside ? image : NULL;
}

static uintptr_t read_slot(const struct image *image, uintptr_t slot)
{
    return slot >= image->slots_start && slot <= image->slots_end - sizeof slot ? word_at(slot) : UNKNOWN;
}

/* Sees through import thunks and the jump tables of incremental links. */
static uintptr_t past_thunk(uintptr_t target)
{
    const struct image *image = code_at(target);
    if (image == NULL)
        return UNKNOWN;
    if (byte_at(target) == JUMP_RELATIVE)
        return target + RELATIVE_SIZE + word_at(target + 1);
    return pair_at(target) == JUMP_THROUGH_SLOT ? read_slot(image, word_at(target + 2)) : target;
}

/* The function called by the instruction before `address`. */
static uintptr_t callee_before(uintptr_t address)
{
    const struct image *image = code_at(address);
    if (image == NULL)
        return UNKNOWN;
    uintptr_t operand = word_at(address - sizeof operand);
    if (byte_at(address - RELATIVE_SIZE) == CALL_RELATIVE)
        return past_thunk(address + operand);
    return pair_at(address - THROUGH_SLOT_SIZE) == CALL_THROUGH_SLOT ? read_slot(image, operand) : UNKNOWN;
}

static bool sets_up_frame(uintptr_t function)
{
    if (pair_at(function) == MOV_EDI_EDI)
        function += 2;
    return byte_at(function) == PUSH_EBP &&
           (pair_at(function + 1) == MOV_EBP_ESP || pair_at(function + 1) == MOV_EBP_ESP_GNU);
}

static bool follows_call(uintptr_t address)
{
    if (code_at(address) == NULL)
        return false;
    for (size_t size = 2; size <= LONGEST_CALL; size++)
        if ((pair_at(address - size) & INDIRECT_OPERATION_MASK) == CALL_INDIRECT)
            return true;
    return byte_at(address - RELATIVE_SIZE) == CALL_RELATIVE;
}

/* The words that a function sets aside near its start. */
static size_t local_words(uintptr_t function, uintptr_t end)
{
    for (uintptr_t at = function; at < function + LONGEST_PROLOG && at < end; at++) {
        if (pair_at(at) == SUBTRACT_BYTE_FROM_ESP)
            return byte_at(at + 2) / sizeof(uintptr_t);
        if (pair_at(at) == SUBTRACT_WORD_FROM_ESP)
            return word_at(at + 2) / sizeof(uintptr_t);
    }
    return 0;
}

/* Stacks are littered with old return addresses. A function's own is the first one above its locals. */
static bool is_own_return(const struct frame *frame, uintptr_t function, const uintptr_t *slot)
{
    if (code_at(function) != code_at(frame->address) || code_at(function) == NULL || sets_up_frame(function))
        return false;
    size_t locals = local_words(function, frame->address);
    if (locals > (size_t)(slot - frame->esp))
        return false;
    const uintptr_t *first = frame->esp + locals;
    while (first < slot && !follows_call(*first))
        first++;
    return first == slot;
}

static bool is_frame_record(const uintptr_t *record, const uintptr_t *esp, const uintptr_t *stack_base)
{
    return record >= esp && record <= stack_base - 2 && (uintptr_t)record % sizeof *record == 0;
}

/* The slot below `end` with the return address of a frameless function that holds `frame->address` and starts
 * less than `distance` before it. Of several, the closest start is the function's own. */
static const uintptr_t *find_frameless_return(const struct frame *frame, const uintptr_t *end,
                                              size_t distance)
{
    const uintptr_t *found = NULL;
    for (const uintptr_t *slot = frame->esp; slot < end && slot < frame->esp + MAX_FRAME_WORDS; slot++) {
        uintptr_t callee = callee_before(*slot);
        if (frame->address - callee < distance && is_own_return(frame, callee, slot)) {
            distance = frame->address - callee;
            found = slot;
        }
    }
    return found;
}

static void leave_frame(struct frame *frame)
{
    const uintptr_t *record = frame->ebp;
    *frame = (struct frame){.address = record[1], .esp = record + 2, .ebp = (const uintptr_t *)record[0]};
}

/* A frameless function that uses ebp for something else has pushed its caller's, as gcc does, first. */
static const uintptr_t *find_pushed_ebp(const struct frame *frame, const uintptr_t *slot,
                                        const uintptr_t *stack_base)
{
    const uintptr_t *pushed = slot - 1;
    bool plausible = pushed >= frame->esp && is_frame_record((const uintptr_t *)*pushed, slot, stack_base);
    return plausible ? (const uintptr_t *)*pushed : NULL;
}

static bool step(struct frame *frame, const uintptr_t *stack_base)
{
    bool chained = is_frame_record(frame->ebp, frame->esp, stack_base) && code_at(frame->ebp[1]) != NULL;
    size_t distance = chained ? frame->address - callee_before(frame->ebp[1]) : SIZE_MAX;
    const uintptr_t *slot =
        find_frameless_return(frame, chained ? frame->ebp : stack_base,
                              distance < MAX_FUNCTION_SIZE ? distance : MAX_FUNCTION_SIZE);
    if (slot != NULL) {
        const uintptr_t *ebp = chained ? frame->ebp : find_pushed_ebp(frame, slot, stack_base);
        *frame = (struct frame){.address = *slot, .esp = slot + 1, .ebp = ebp};
    } else if (chained) {
        leave_frame(frame);
    }
    return slot != NULL || chained;
}

static bool on_this_stack(const uintptr_t *address)
{
    const NT_TIB *tib = current_tib();
    return (const void *)address >= tib->StackLimit && (const void *)address < tib->StackBase;
}

/* Fills in the addresses after the first. */
static size_t walk(struct frame frame, uintptr_t *addresses, size_t capacity)
{
    const uintptr_t *stack_base = current_tib()->StackBase;
    size_t count = 1;
    while (count < capacity && step(&frame, stack_base))
        addresses[count++] = frame.address;
    return count;
}

NOINLINE size_t unwind_from_caller(const void *first, uintptr_t *addresses, size_t capacity,
                                   struct unwind_trail *trail)
{
    trail->count = 0; /* the search reads too many words */
    struct frame frame = {.esp = __builtin_frame_address(0), .ebp = __builtin_frame_address(0)};
    addresses[0] = (uintptr_t)first;
    if (!on_this_stack(frame.esp))
        return 1; /* a coroutine library's own stack, of unknown bounds */
    for (size_t skipped = 0; frame.address != (uintptr_t)first; skipped++) {
        if (skipped == UNWIND_MAX_SKIPPED || !is_frame_record(frame.ebp, frame.esp, current_tib()->StackBase))
            return 1;
        leave_frame(&frame);
    }
    return walk(frame, addresses, capacity);
}

size_t unwind_from_context(const CONTEXT *context, uintptr_t *addresses, size_t capacity)
{
    struct frame frame = {context->Eip, (const uintptr_t *)context->Esp, (const uintptr_t *)context->Ebp};
    addresses[0] = frame.address;
    return on_this_stack(frame.esp) ? walk(frame, addresses, capacity) : 1;
}

void unwind_forget(uintptr_t base, size_t size)
{
    (void)base; /* nothing is cached */
    (void)size;
}
