/* The release heap's diagnosis of a pointer that is not a live block. */
#pragma once

#include "api/call.h"
#include "heap/heap.h"

/* Writes one line to stderr. Then ends the process with STATUS_HEAP_CORRUPTION, unless faults are tolerated.
 */
void fault_report(enum block_action action, enum heap_verdict verdict, const void *address);

/* From now on a faulty call is reported and does nothing. */
void fault_tolerate(void);
