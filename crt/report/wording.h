/* What every format says about a finding. None of it holds text from the checked program. */
#pragma once

#include "report/report.h"

/* A kind of finding, for CI systems. */
struct rule {
    const char *id;
    const char *description;
};

const struct rule *rule_for(enum finding_kind kind);

/* The kind and its particulars, such as "direct leak: 48 bytes in 2 blocks". */
const char *finding_headline(struct arena *arena, const struct finding *finding);

/* What one of its stacks shows, such as "allocated". */
const char *finding_stack_title(const struct finding *finding, enum stack_role role);

/* "1 block", "2 blocks". */
const char *counted(struct arena *arena, uint64_t count, const char *noun);

/* "48 bytes in 2 blocks". */
const char *bytes_in_blocks(struct arena *arena, uint64_t bytes, uint64_t blocks);
