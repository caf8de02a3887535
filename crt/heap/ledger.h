/* Lock-free storage for span records and slot states: packed by cache lines, away from users' blocks. */
#pragma once

#include "base/atomics.h"

struct book;

struct ledger {
    size_t line_size;               /* the step in which it hands out: a power of two, CACHE_LINE or more */
    _Atomic(struct book *) books;   /* only ever grows */
    _Atomic(struct book *) current; /* where the last request was met */
};

struct ledger_piece {
    void *memory; /* cache-aligned; holds zeros, or what its last user left */
    struct book *book;
};

/* `size` is at most 8 KiB. The piece's memory is NULL if the OS refused. */
struct ledger_piece ledger_take(struct ledger *ledger, size_t size);
void ledger_give(struct ledger_piece piece, size_t size);

/* Decommits what is unused. A ledger that is never trimmed stays readable after ledger_give, and if its
 * pieces are one line each, an address never serves for anything but the start of a piece. */
void ledger_trim(struct ledger *ledger);
