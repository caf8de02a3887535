/* The last look at the heap, once the other threads are gone. */
#pragma once

#include "check/findings.h"

enum census_scope { CENSUS_DAMAGE_ONLY, CENSUS_LEAKS, CENSUS_ALL_BLOCKS };

/* Reports damaged blocks, live or in quarantine, and the marked blocks by stack. Adds the totals to `end`. */
void census_take(enum census_scope scope, struct findings_end *end);
