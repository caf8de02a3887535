/* Fails the Nth request. Counting starts with the first that the program's own code makes, so that the
 * runtime's start-up, which cannot survive a failure, is left alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `number` counts from 1; 0 fails nothing. With `and_later`, every request from then on fails. */
void fail_alloc_start(size_t number, bool and_later);

bool fail_alloc_permits(size_t size, const void *caller);
