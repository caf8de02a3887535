/* The ways in which a checked run ends: the leak scan, the census and the last record. */
#pragma once

#include "check/exit_entry.h"
#include "check/findings.h"

void ending_start(void);

/* ExitProcess has been called, and the other threads still live. */
void ending_begin(const struct exit_entry *entry);

/* The DLL is detaching: the other threads are gone, and the other DLLs have cleaned up. */
void ending_finish(void);

/* The program cannot go on. Reports why, and the damage so far. Of threads that race here, one returns. */
void ending_stop(struct findings_finding *cause);
