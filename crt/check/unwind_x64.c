/* The system's unwinder searches and decodes a function's unwind data at every frame. What it learns depends
 * only on the return address, so here it is boiled down once to a rule of 32 bits, and cached. */
#include "check/unwind.h"

#include "base/atomics.h"
#include "base/attributes.h"
#include "check/images.h"
#include "check/teb.h"

/* How to find a frame's return address, and its caller's rbp. Distances are in words. */
struct rule {
    uint16_t return_at; /* above rsp, or above rbp with RULE_FROM_RBP */
    int8_t rbp_at;      /* from the return address; 0 when rbp is left alone */
    uint8_t kind;
};

enum { RULE_FROM_RSP = 1, RULE_FROM_RBP, RULE_LAST_FRAME, RULE_TOO_INTRICATE };

/* An entry is read and written whole. It lives at the index that the low bits of its address give, or at the
 * index next to that; the tag is the rest of a 47-bit address, and says which of the two. */
union entry {
    uint64_t bits;
    struct {
        struct rule rule;
        uint32_t tag;
    };
};

enum { INDEX_BITS = 16, ENTRIES = 1 << INDEX_BITS, WORD_SIZE = sizeof(uintptr_t) };
#define DISPLACED 0x80000000U

static _Atomic uint64_t cache[ENTRIES];

/* The UNWIND_INFO and UNWIND_CODE of "x64 exception handling". */
struct unwind_code {
    uint8_t prolog_offset;
    uint8_t operation : 4, info : 4;
};

struct unwind_info {
    uint8_t version : 3, flags : 5;
    uint8_t prolog_size;
    uint8_t code_count;
    uint8_t frame_register : 4, frame_offset : 4;
    struct unwind_code codes[];
};

enum operation {
    PUSH_NONVOL,
    ALLOC_LARGE,
    ALLOC_SMALL,
    SET_FPREG,
    SAVE_NONVOL,
    SAVE_NONVOL_FAR,
    EPILOG,
    SAVE_XMM128 = 8,
    SAVE_XMM128_FAR,
};

enum {
    NEWEST_KNOWN_VERSION = 2,
    REGISTER_RBP = 5,
    WORDS_PER_FRAME_OFFSET = 2,
    HOME_WORDS = 4, /* above the return address, where a function may save registers too */
};

/* Positions in words above rsp as the prolog left it. */
struct layout {
    ptrdiff_t top;      /* of what has been undone so far; in the end, of the return address */
    ptrdiff_t rbp;      /* where rbp points, with `has_frame` */
    ptrdiff_t rbp_save; /* with `saves_rbp` */
    bool has_frame;
    bool saves_rbp;
    bool too_intricate;
};

static uint16_t operand(const struct unwind_code *code)
{
    return *(const uint16_t *)(code + 1);
}

static size_t slots_of(const struct unwind_code *code)
{
    switch (code->operation) {
    case ALLOC_LARGE:
        return code->info == 0 ? 2 : 3;
    case SAVE_NONVOL:
    case SAVE_XMM128:
        return 2;
    case SAVE_NONVOL_FAR:
    case SAVE_XMM128_FAR:
        return 3;
    default:
        return 1;
    }
}

static void save_register(struct layout *layout, unsigned number, ptrdiff_t position)
{
    if (number == REGISTER_RBP) {
        layout->saves_rbp = true;
        layout->rbp_save = position;
    }
}

static void undo(struct layout *layout, const struct unwind_info *info, const struct unwind_code *code)
{
    switch (code->operation) {
    case PUSH_NONVOL:
        save_register(layout, code->info, layout->top++);
        break;
    case ALLOC_LARGE:
        layout->top += operand(code);
        layout->too_intricate |= code->info != 0;
        break;
    case ALLOC_SMALL:
        layout->top += code->info + 1;
        break;
    case SET_FPREG:
        layout->has_frame = true;
        layout->rbp = layout->top + (ptrdiff_t)info->frame_offset * WORDS_PER_FRAME_OFFSET;
        /* Saves count from the frame's base, which is then not rsp. */
        layout->too_intricate |=
            info->frame_register != REGISTER_RBP || (layout->saves_rbp && layout->top != 0);
        break;
    case SAVE_NONVOL:
        save_register(layout, code->info, operand(code));
        break;
    case EPILOG:
    case SAVE_XMM128:
    case SAVE_XMM128_FAR:
        break;
    default:
        layout->too_intricate = true;
    }
}

static struct layout layout_at(uintptr_t address, uintptr_t base, const RUNTIME_FUNCTION *function)
{
    struct layout layout = {0};
    size_t reached = address - base - function->BeginAddress;
    while (!(function->UnwindData & RUNTIME_FUNCTION_INDIRECT)) {
        const struct unwind_info *info = (const void *)(base + function->UnwindData);
        if (info->version > NEWEST_KNOWN_VERSION)
            break;
        for (size_t i = 0; i < info->code_count; i += slots_of(&info->codes[i]))
            if (info->codes[i].prolog_offset <= reached)
                undo(&layout, info, &info->codes[i]);
        if (!(info->flags & UNW_FLAG_CHAININFO))
            return layout;
        function = (const void *)&info->codes[info->code_count + info->code_count % 2];
        reached = SIZE_MAX;
    }
    return (struct layout){.too_intricate = true};
}

static struct rule derive_rule(uintptr_t address)
{
    DWORD64 base;
    const RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(address - 1, &base, NULL);
    if (function == NULL)
        return (struct rule){.kind = RULE_LAST_FRAME};
    struct layout layout = layout_at(address, base, function);
    ptrdiff_t return_at = layout.top - layout.rbp;
    ptrdiff_t rbp_at = layout.saves_rbp ? layout.rbp_save - layout.top : 0;
    if (layout.too_intricate || return_at != (uint16_t)return_at || rbp_at < INT8_MIN || rbp_at > HOME_WORDS)
        return (struct rule){.kind = RULE_TOO_INTRICATE};
    return (struct rule){.return_at = (uint16_t)return_at,
                         .rbp_at = (int8_t)rbp_at,
                         .kind = layout.has_frame ? RULE_FROM_RBP : RULE_FROM_RSP};
}

static NOINLINE union entry find_displaced_or_derive(uintptr_t address)
{
    size_t index = address % ENTRIES;
    uint32_t tag = (uint32_t)(address >> INDEX_BITS);
    union entry entry = {.bits = load_relaxed(&cache[index ^ 1])};
    if (entry.tag == (tag | DISPLACED))
        return entry;

    entry = (union entry){.rule = derive_rule(address), .tag = tag};
    /* Generated code comes and goes unannounced. */
    if (images_find(address) != NULL) {
        union entry old = {.bits = atomic_exchange(&cache[index], entry.bits)};
        if (old.bits != 0 && !(old.tag & DISPLACED)) {
            old.tag |= DISPLACED;
            store_relaxed(&cache[index ^ 1], old.bits);
        }
    }
    return entry;
}

ALWAYS_INLINE struct rule rule_for(uintptr_t address)
{
    union entry entry = {.bits = load_relaxed(&cache[address % ENTRIES])};
    if (unlikely(entry.tag != address >> INDEX_BITS))
        entry = find_displaced_or_derive(address);
    return entry.rule;
}

void unwind_forget(uintptr_t base, size_t size)
{
    for (size_t index = 0; index < ENTRIES; index++) {
        union entry entry = {.bits = load_relaxed(&cache[index])};
        if (((uintptr_t)(entry.tag & ~DISPLACED) << INDEX_BITS) - base < size)
            store_relaxed(&cache[index], 0);
    }
}

static bool on_this_stack(uintptr_t address)
{
    const NT_TIB *tib = current_tib();
    return address >= (uintptr_t)tib->StackLimit && address <= (uintptr_t)tib->StackBase - WORD_SIZE;
}

/* Only the innermost frame can be a leaf function, which has no unwind data. */
static bool system_step(CONTEXT *context, bool innermost)
{
    DWORD64 base;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context->Rip, &base, NULL);
    if (!on_this_stack(context->Rsp) || (function == NULL && !innermost))
        return false;
    if (function == NULL) {
        context->Rip = *(const DWORD64 *)context->Rsp;
        context->Rsp += WORD_SIZE;
        return true;
    }
    const struct unwind_info *info = (const void *)(base + function->UnwindData);
    if (info->frame_register == REGISTER_RBP &&
        context->Rip - base - function->BeginAddress > info->prolog_size && !on_this_stack(context->Rbp))
        return false; /* a smashed frame */
    void *handler_data;
    DWORD64 frame;
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context->Rip, function, context, &handler_data, &frame, NULL);
    return context->Rip != 0;
}

size_t unwind_from_context(const CONTEXT *context, uintptr_t *addresses, size_t capacity)
{
    CONTEXT frame = *context;
    size_t count = 0;
    do
        addresses[count++] = frame.Rip;
    while (count < capacity && system_step(&frame, count == 1));
    return count;
}

static COLD size_t system_unwind_from_caller(uintptr_t first, uintptr_t *addresses, size_t capacity)
{
    CONTEXT frame;
    RtlCaptureContext(&frame);
    for (size_t skipped = 0; frame.Rip != first; skipped++)
        if (skipped == UNWIND_MAX_SKIPPED || !system_step(&frame, false))
            return 1;
    return unwind_from_context(&frame, addresses, capacity);
}

struct frame {
    uintptr_t address;
    const uintptr_t *rsp;
    const uintptr_t *rbp;
    const uintptr_t *rbp_source; /* the word that rbp was loaded from, until it is in the trail */
};

enum step { STEPPED, AT_END, NEEDS_SYSTEM };

static void add_to_trail(struct unwind_trail *trail, const uintptr_t *word)
{
    if (trail->count < TRAIL_CAPACITY)
        trail->words[trail->count] = word;
    trail->count += word != NULL;
}

/* Reads only between the frame's rsp and the stack's base, whatever the stack holds. */
ALWAYS_INLINE enum step step(struct frame *frame, const uintptr_t *stack_base, struct unwind_trail *trail)
{
    struct rule rule = rule_for(frame->address);
    const uintptr_t *slot = frame->rsp + rule.return_at;
    if (unlikely(rule.kind != RULE_FROM_RSP)) {
        if (rule.kind != RULE_FROM_RBP)
            return rule.kind == RULE_TOO_INTRICATE ? NEEDS_SYSTEM : AT_END;
        add_to_trail(trail, frame->rbp_source);
        frame->rbp_source = NULL;
        slot = frame->rbp + rule.return_at;
        if (slot + rule.rbp_at < frame->rsp || slot < frame->rsp)
            return AT_END;
    }
    if (unlikely(slot >= stack_base - HOME_WORDS))
        return AT_END;
    if (rule.rbp_at != 0) {
        frame->rbp_source = slot + rule.rbp_at;
        frame->rbp = (const uintptr_t *)*frame->rbp_source;
    }
    add_to_trail(trail, slot);
    frame->address = *slot;
    frame->rsp = slot + 1;
    return frame->address != 0 ? STEPPED : AT_END;
}

NOINLINE size_t unwind_from_caller(const void *first, uintptr_t *addresses, size_t capacity,
                                   struct unwind_trail *trail)
{
    trail->count = 0;
    struct frame frame = {0};
    __asm__ volatile("mov %%rbp, %%rdx\n\tmov %%rsp, %%rcx\n\tlea 0(%%rip), %%rax"
                     : "=a"(frame.address), "=c"(frame.rsp), "=d"(frame.rbp)
                     :
                     : "rbx"); /* a saved register: keeps this after the prolog */
    const uintptr_t *stack_base = current_tib()->StackBase;
    addresses[0] = (uintptr_t)first;
    if (!on_this_stack((uintptr_t)frame.rsp))
        return 1; /* a coroutine library's own stack, of unknown bounds */

    enum step last = STEPPED;
    for (size_t skipped = 0; last == STEPPED && frame.address != (uintptr_t)first; skipped++)
        last = skipped < UNWIND_MAX_SKIPPED ? step(&frame, stack_base, trail) : AT_END;
    size_t count = 1;
    while (last == STEPPED && count < capacity && (last = step(&frame, stack_base, trail)) == STEPPED)
        addresses[count++] = frame.address;
    if (last != NEEDS_SYSTEM)
        return count;
    trail->count = 0;
    return system_unwind_from_caller((uintptr_t)first, addresses, capacity);
}
