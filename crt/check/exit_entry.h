/* The state of a thread as the program called exit or ExitProcess. It has to be taken before any frame is
 * built, because a new frame's unused slots still hold the pointers of functions that have returned. */
#pragma once

#include <stdint.h>

#ifdef _WIN64
enum { KEPT_REGISTER_WORDS = 8 + 10 * 2, HOME_SPACE_WORDS = 4 };
#else
enum { KEPT_REGISTER_WORDS = 4, HOME_SPACE_WORDS = 0 };
#endif

struct exit_entry {
    const uintptr_t *stack_pointer;           /* at the return address */
    uintptr_t registers[KEPT_REGISTER_WORDS]; /* those that a call preserves */
};

/* Threads that exit at the same moment may mix their values here. The stack pointer tells whose it is. */
extern struct exit_entry entry_to_exit, entry_to_exit_process;

/* Each fills in its entry, and jumps to the function of the same name with on_ for enter_. */
void enter_exit(void);
void enter_exit_process(void);

static inline const char *exit_entry_live_stack(const struct exit_entry *entry)
{
    return (const char *)(entry->stack_pointer + 1 + HOME_SPACE_WORDS);
}
