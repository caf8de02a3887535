/* The findings stream: what a checked process tells the command that reports on it.
 *
 * Each checked process creates one file, `<anything>.findings`, in the folder that the `findings` option
 * names, and appends records as things happen, each with one write, so a crash loses none. A file is a
 * PROCESS record, then MODULE, STACK and FINDING records in any order that defines an id before its first
 * use (perhaps twice, alike), then END. A file without END is from a process that was cut off
 * (TerminateProcess, a fast fail) or still runs: no leak scan was made, and it must not pass for a clean one.
 * Its last record may be incomplete.
 *
 * The layout is the same on x64 and x86: little-endian, no implicit padding. Text is UTF-8 with no
 * terminator and fills the rest of its record, so records are not aligned: copy them out to read them.
 */
#ifndef CRTHEAP_CHECK_FINDINGS_H
#define CRTHEAP_CHECK_FINDINGS_H

#include <stdint.h>

#define FINDINGS_EXTENSION ".findings"

enum {
    FINDINGS_MAGIC = 0x46485243, /* "CRHF" */
    FINDINGS_VERSION = 1,
    FINDINGS_MAX_FRAMES = 64,
    FINDINGS_NONE = 0, /* as a module or stack id: there is none */
};

enum findings_type {
    FINDINGS_PROCESS = 1,
    FINDINGS_MODULE,
    FINDINGS_STACK,
    FINDINGS_FINDING,
    FINDINGS_END,
};

struct findings_header {
    uint32_t type; /* enum findings_type */
    uint32_t size; /* of the whole record: this header, the fields and what follows them */
};

/* Followed by the command line. */
struct findings_process {
    struct findings_header header;
    uint32_t magic;
    uint32_t version;
    uint32_t process_id;
    uint32_t pointer_size;
    uint64_t start_time; /* a FILETIME, to put processes in order */
};

/* Followed by the full Windows path. The module may have been unloaded since. */
struct findings_module {
    struct findings_header header;
    uint32_t id;         /* small, counted from 1, with gaps; private to this file */
    uint32_t image_size; /* with time_stamp and checksum: PE header fields that tell if the file changed */
    uint32_t time_stamp;
    uint32_t checksum;
    uint64_t base;
};

struct findings_frame {
    uint64_t offset; /* from the module's base; the address itself when there is no module */
    uint32_t module;
    uint32_t exact; /* 1: the faulting instruction. 0: a return address, so look up offset - 1 */
};

/* Followed by up to FINDINGS_MAX_FRAMES frames, innermost first. The heap's own frames are left out. */
struct findings_stack {
    struct findings_header header;
    uint32_t id; /* any value but FINDINGS_NONE; private to this file */
    uint32_t frame_count;
};

enum finding_kind {
    FINDING_DIRECT_LEAK = 1,   /* nothing points to it (in a lost cycle, one block stands for the cycle) */
    FINDING_INDIRECT_LEAK,     /* only leaked blocks point to it */
    FINDING_REACHABLE,         /* live and still pointed to; only with leaks=all */
    FINDING_OVERRUN,           /* `address` is the first damaged byte, or the one a guard page refused */
    FINDING_UNDERRUN,          /* likewise */
    FINDING_USE_AFTER_FREE,    /* likewise; `access` is a write unless a guard page caught a read */
    FINDING_DOUBLE_FREE,       /* free_stack is the first release, if still known; fault_stack the second */
    FINDING_INVALID_FREE,      /* `address` is no block; `block` is set if it points inside one */
    FINDING_MISMATCHED_FREE,   /* see allocated_by and released_by */
    FINDING_WRONG_SIZE,        /* sized delete; `detail` is the size it was given */
    FINDING_CRASH,             /* `detail` is the exception code; `address` and `access` if it names memory */
    FINDING_ABORT,             /* abort(), which a failed assert() also calls */
    FINDING_FAILED_ON_PURPOSE, /* a note, not a fault: the first request that fail-alloc refused; `detail` is
                                 its number, `bytes` its size, fault_stack its caller */
    FINDING_DAMAGED_HEADER,    /* the record below a block was overwritten, so its size is unknown */
    FINDING_WRONG_TYPE,        /* _free_dbg with another block type than the block has */
};

enum finding_access {
    FINDING_ACCESS_NONE,
    FINDING_ACCESS_READ,
    FINDING_ACCESS_WRITE,
    FINDING_ACCESS_EXECUTE
};

enum finding_family {
    FINDING_FAMILY_UNKNOWN,
    FINDING_FAMILY_MALLOC,      /* malloc, free */
    FINDING_FAMILY_ALIGNED,     /* _aligned_malloc, _aligned_free */
    FINDING_FAMILY_NEW,         /* new, delete */
    FINDING_FAMILY_NEW_ARRAY,   /* new[], delete[] */
    FINDING_FAMILY_NEW_ALIGNED, /* the same two with std::align_val_t */
    FINDING_FAMILY_NEW_ARRAY_ALIGNED,
};

/* When a fault came to light. Damage to a block is found some time after it was done. */
enum finding_moment {
    FINDING_AT_ACCESS,   /* the first frame of fault_stack is the very instruction */
    FINDING_AT_RELEASE,  /* in free, delete or realloc of this block */
    FINDING_AT_EVICTION, /* as the block left the quarantine, during the release of another */
    FINDING_AT_EXIT,     /* there is no fault_stack */
};

/* Leaks arrive grouped by kind and allocation stack, in no order. A fault that repeats is written when it
 * first happens and once more before END, with the number of repeats: add up `count` over records that have
 * the same kind and stacks, and keep the other fields of the first. */
struct findings_finding {
    struct findings_header header;
    uint32_t kind;   /* enum finding_kind */
    uint32_t moment; /* enum finding_moment */
    uint32_t thread_id;
    uint32_t allocation_stack;
    uint32_t free_stack;
    uint32_t fault_stack;
    uint8_t access;       /* enum finding_access */
    uint8_t allocated_by; /* enum finding_family */
    uint8_t released_by;  /* enum finding_family */
    uint8_t reserved[5];
    uint64_t count;   /* leaks: blocks. Faults: occurrences */
    uint64_t bytes;   /* leaks: the sum over the blocks. Faults: the size of `block` */
    uint64_t block;   /* the block as the program knew it (leaks: one of them), or 0 */
    uint64_t address; /* the byte or pointer at fault */
    uint64_t detail;
};

enum findings_outcome {
    FINDINGS_SCANNED,     /* a normal exit, with the leak scan made */
    FINDINGS_NOT_SCANNED, /* a normal exit with leaks=none */
    FINDINGS_STOPPED,     /* ended by the last finding (a crash, an abort, a guard page); no leak scan */
    FINDINGS_SCAN_FAILED, /* there was no memory for the scan */
};

struct findings_end {
    struct findings_header header;
    uint32_t outcome;     /* enum findings_outcome */
    uint32_t unguarded;   /* blocks that got no guard page, because too many had one */
    uint64_t allocations; /* requests in the whole run; 0 means that the program was not on our heap */
    uint64_t live_blocks;
    uint64_t live_bytes;
    uint64_t scan_microseconds;
};

_Static_assert(sizeof(struct findings_finding) == 80, "the layout must not depend on the target");

#endif
