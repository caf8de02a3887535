/* The marking half of the leak scan: which live blocks can be reached from the memory that it is shown.
 * One thread marks, while no other runs. It takes time linear in the memory read, and no lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a word must point at to keep a block. */
enum reach {
    REACH_DATA,   /* a byte that the program owns */
    REACH_MEMORY, /* the record and guards too: for a thread that may have been stopped inside the heap */
};

/* Marks every block that the words in this range lead to as reachable. */
void marks_follow(const void *start, size_t size, enum reach reach);

/* Follows the blocks that are no leak whatever points to them: the runtime's own, ignored ones, and those
 * that an earlier scan found reachable. Then marks the rest as direct or indirect leaks. False if memory ran
 * out at any point, which makes the marks worthless. */
bool marks_finish(void);
