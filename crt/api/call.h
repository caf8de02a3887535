/* What the layers beneath an exported function may know about the call that reached them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The functions that make a block and the ones that may release it belong to one family. */
enum block_family {
    FAMILY_MALLOC,
    FAMILY_ALIGNED,
    FAMILY_NEW,
    FAMILY_NEW_ARRAY,
    FAMILY_ALIGNED_NEW,
    FAMILY_ALIGNED_NEW_ARRAY,
    FAMILY_ANY, /* the call came through code that hides its family, so it matches every other */
};

/* Debug block types: _NORMAL_BLOCK, and _UNKNOWN_BLOCK, which means "whatever type the block has". */
enum { CALL_NORMAL_BLOCK = 1, CALL_UNKNOWN_BLOCK = -1 };

/* What a call wanted done with an old block. */
enum block_action { ACTION_FREE, ACTION_RESIZE, ACTION_MEASURE };

/* Lives on the stack of a slow path for the length of one call. */
struct call {
    const void *caller; /* return address into the program: picks its runtime, and starts its stack */
    enum block_family family;
    enum block_action action; /* set by the contract for blocks_reject alone */
    bool sized;               /* a sized delete */
    size_t stated_size;       /* the size that it stated */
    bool typed; /* a _dbg form; otherwise new blocks are normal and old ones may have any type */
    int block_type;
    const char *file; /* NULL when unknown */
    int line;
};

/* Valid only in the exported function itself, never in a helper that it calls. */
#define CALLER() __builtin_return_address(0)

/* The record of an ordinary call, as an argument, alive until the end of the enclosing block. */
#define CALL(return_address, of_family) \
    (&(const struct call){.caller = (return_address), .family = (of_family), .block_type = CALL_NORMAL_BLOCK})

static inline struct call call_from(const void *caller, enum block_family family)
{
    return *CALL(caller, family);
}

static inline bool family_is_aligned(enum block_family family)
{
    return family == FAMILY_ALIGNED || family == FAMILY_ALIGNED_NEW || family == FAMILY_ALIGNED_NEW_ARRAY;
}
