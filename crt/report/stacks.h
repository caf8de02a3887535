/* Which part of a stack is the program's. */
#pragma once

#include "report/report.h"

struct site {
    const struct frame *frame; /* NULL when there is no stack */
    const struct symbol *symbol;
};

/* `name` is a folded base name. */
bool is_runtime_module(const char *name);
bool is_own_module(const struct module *module);
bool function_is_main(const char *function);

/* How many frames are worth showing: the start-up code that called main() is not. */
size_t stack_shown_frames(const struct stack *stack);

/* The innermost function that is not the runtime's, else simply the innermost. */
struct site stack_site(const struct stack *stack);

/* The place that stands for a finding: where it happened if that is known, else where the block came from. */
struct site finding_site(const struct finding *finding);
