/* Where findings go: to the folder of the `crtheap check` that started this process; else to a folder of our
 * own, which crtheap.exe reports on at the end; else, without that command, straight to standard error. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "check/findings.h"

/* `folder` is the `findings` option, or NULL. Ends the process if findings could not be kept. */
void output_open(const wchar_t *folder, uint32_t error_exit_code);

void output_finding(const struct findings_finding *finding);

/* The same for a fault, which is only counted when it repeats. Fills in the thread and the count. */
void output_fault(struct findings_finding *fault);

/* Says that the process is about to end, while the loader's lock is still free. */
void output_expect_close(void);

/* Returns unless the findings call for another exit code than the program's own. Only the first call counts.
 */
void output_close(const struct findings_end *end);

/* Prints "crtheap: <problem><detail>" and ends the process. */
_Noreturn void output_give_up(const char *problem, const char *detail);
