/* What the subject programs share. Each runs the scenarios named on its command line, in order.
 * A comment such as "@lost" marks a line that a report must name. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENARIO static __attribute__((noinline)) void
#define NAMED(function) {#function, function}

struct scenario {
    const char *name;
    void (*run)(void);
};

/* Hides where a pointer came from, so that the compiler neither warns of the fault nor removes it. */
static inline void *opaque(void *pointer)
{
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

static inline int run_scenarios(const struct scenario *scenarios, size_t count, char **names)
{
    for (; *names != NULL; names++) {
        size_t i = 0;
        while (i < count && strcmp(scenarios[i].name, *names) != 0)
            i++;
        if (i == count)
            return EXIT_FAILURE;
        scenarios[i].run();
    }
    puts("finished");
    return EXIT_SUCCESS;
}
