/* Decommits the free pages inside a span that a few blocks keep alive. For the span's holder. */
#pragma once

#include "heap/span.h"

void hollow_out(struct span *span);

/* Commits the holes again, before a pass. Returns false if the OS refused. */
bool hollow_fill(struct span *span);

/* For a span that is about to be destroyed. */
void hollow_forget(struct span *span);
