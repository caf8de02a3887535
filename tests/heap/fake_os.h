/* Stands between the engine and the real OS layer, through the linker's --wrap: it fails calls on demand,
 * owns the clock, and stops the test if the engine breaks a rule that Windows enforces and Linux does not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum os_failure { FAIL_ONCE, FAIL_FROM_THEN_ON };

/* Counts reserves, commits and decommits from now, and fails the `nth`. Zero fails none. */
void fake_os_fail(size_t nth, enum os_failure failure);
size_t fake_os_calls(void);

/* Refuses to have more than this much address space reserved. */
void fake_os_limit_address_space(size_t bytes);
size_t fake_os_reserved_bytes(void);

/* Refuses to commit more than this much in one call. */
void fake_os_limit_one_commit(size_t bytes);

/* Counted page by page, with no help from the engine. */
size_t fake_os_committed_bytes(void);

void fake_os_advance_clock(uint32_t milliseconds);
