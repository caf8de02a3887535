/* The usual programs and traces, from the folder of MSVC-built programs that the build fetched. */
#pragma once

#include "modes/modes.h"

void add_stock_programs(struct options *options);

/* Records those that an earlier run has not left beside this program. */
void add_stock_traces(struct options *options);
