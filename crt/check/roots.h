/* The leak scan: stops the other threads and shows the marker everything that can hold a program's pointer.
 */
#pragma once

#include <stdbool.h>

#include "check/exit_entry.h"

struct scan_result {
    bool complete;
    bool alone; /* no other thread was there */
};

/* `entry` is where this thread left the program's code. What lies below it on the stack is dead. */
struct scan_result roots_scan(const struct exit_entry *entry);

/* Marks this thread's stack as dead: it may stay mapped for a while after the thread has ended. */
void roots_thread_exit(void);
