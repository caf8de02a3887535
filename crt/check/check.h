/* The checker, as the DLL's entry point drives it. It does nothing unless the options ask for checks. */
#pragma once

/* Before anything is allocated, so that every block has its stack. */
void check_start(void);

void check_thread_start(void);
void check_thread_exit(void);

/* The last thing that the DLL does. It may end the process with another exit code. */
void check_stop(void);
