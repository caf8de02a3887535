/* The seam through which a checker above the debug heap watches and steers it. No lock is held during any
 * callback. The observer may take memory of its own from the engine: block_in() says no to such a block,
 * provided that it starts with NOT_A_DEBUG_BLOCK. */
#pragma once

#include "debug/block.h"

#define NOT_A_DEBUG_BLOCK UINT32_C(0xFFC0FFEE)

enum fault_kind {
    FAULT_OVERRUN,
    FAULT_UNDERRUN,
    FAULT_WRITE_AFTER_FREE,
    FAULT_DOUBLE_FREE,    /* also a resize or size query of a freed block */
    FAULT_INVALID_FREE,   /* an address that no allocation returned */
    FAULT_MISMATCH,       /* released by another family than made it */
    FAULT_WRONG_SIZE,     /* sized delete with another size than the block has */
    FAULT_WRONG_TYPE,     /* _free_dbg with another type than the block has */
    FAULT_DAMAGED_HEADER, /* overwritten from below, most likely by an overrun of the block before */
};

struct debug_fault {
    enum fault_kind kind;
    /* NULL when no record is left. For FAULT_INVALID_FREE, the block that the address lies in, if any.
     * After a long underrun or FAULT_DAMAGED_HEADER only `observed` is worth reading, and then with care. */
    const struct debug_block *block;
    const void *address;           /* the first damaged byte, or else the pointer that the program passed */
    enum block_family released_by; /* FAULT_MISMATCH */
    size_t given_size;             /* FAULT_WRONG_SIZE */
    const void *caller;            /* the return address into the program, if known */
};

/* Memory that the observer supplies: one engine block, with room for a record and two pointers below `data`,
 * which may have any alignment. The rear guard runs from the end of the data to the next page boundary, and
 * nothing beyond is touched. With `apart`, the record ends one page below `data`, that page is not touched,
 * and the rear guard has its usual length. */
struct debug_placement {
    void *memory;
    void *data;
    bool apart;
};

/* Every member but `place` must be set. `caller` is the return address into the program, if known. */
struct debug_observer {
    /* False makes the request fail as if memory had run out. Runs after the program's allocation hook. */
    bool (*may_allocate)(size_t size, const void *caller);

    /* Fills in `placement` so that `data + offset` is a multiple of `alignment`, a power of two that is at
     * least HEAP_ALIGNMENT for the ordinary functions. False leaves this block to the debug heap. */
    bool (*place)(size_t size, size_t alignment, size_t offset, struct debug_placement *placement);

    /* A new block, complete but not yet returned. A realloc of a small or placed block always moves, and
     * is `allocated`, then `freed`. A block that is resized in place is `allocated` again. */
    void (*allocated)(struct debug_block *block, const void *caller);

    /* A block that was checked, had its guards mended, and was filled with FILL_FREED. In state
     * BLOCK_WITHHELD it is the observer's, to pass to debug_dispose() sooner or later; its record must stay
     * readable until then, unless `placed`. In state BLOCK_KEPT it stays the debug heap's for good. */
    void (*freed)(struct debug_block *block, const void *caller);

    /* Takes the place of the crtdbg report. The debug heap then carries on safely: it leaks a block whose
     * record is damaged, ignores a double or invalid free, and otherwise completes the call. */
    void (*fault)(const struct debug_fault *fault);

    /* For `placed` blocks whose record the observer has made unreadable: true if `memory` is one. The debug
     * heap asks before it reads a record whenever `place` is set, and reports FAULT_DOUBLE_FREE with no
     * block. */
    bool (*is_hidden)(const void *memory);
};

/* Set at most once, before the program's threads start. Blocks made earlier have `observed` zero. */
extern const struct debug_observer *debug_observer;

/* Finds the first damage to a sound record's guards and, once it is freed, to its fill. Reports nothing and
 * takes no lock. To visit every block without a lock, use heap_next() and block_in(). */
bool debug_find_damage(const struct debug_block *block, struct debug_fault *fault);

/* Gives a withheld block's memory, readable and writable again, back to the engine. Never waits for long. */
void debug_dispose(struct debug_block *block);

/* The request number that the next allocation will get. The first is 1. */
uint32_t debug_next_request(void);
