/* Turns what the debug heap finds wrong with a block into findings. */
#pragma once

#include "check/findings.h"
#include "debug/observer.h"

/* Fills in the block's address, size and stacks. */
void faults_describe_block(struct findings_finding *finding, const struct debug_block *block);

void faults_report(const struct debug_fault *fault, enum finding_moment moment);

/* Reports any damage to the block's record, its guards or, once it is freed, to its fill. */
void faults_examine(const struct debug_block *block, enum finding_moment moment);
