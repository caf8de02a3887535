/* What the heap needs from the operating system. No function here changes errno or the last error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OS_PAGE = 4096, OS_GRANULE = 65536 };

/* Address space that starts on an OS_GRANULE boundary and has no memory behind it, or NULL.
 * `size` is a multiple of OS_GRANULE. */
void *os_reserve(size_t size);

/* The same for a reservation that is never given back: it is kept from splitting a small address space. */
void *os_reserve_lasting(size_t size);

/* Makes later reservations take high addresses. Windows only; call it before threads start. */
void os_reserve_from_the_top(void);

/* Gives back one whole reservation, committed or not. */
void os_release(void *reservation, size_t size);

/* These take whole pages inside one reservation, and change nothing when they fail. Pages that were not
 * committed read as zero once they are; pages that were keep their bytes. */
bool os_commit(void *start, size_t size);
bool os_decommit(void *start, size_t size);

/* A coarse monotonic clock that wraps around. */
uint32_t os_milliseconds(void);

/* Writes to the process's standard error, if it has one. */
void os_write_error(const char *bytes, size_t length);

/* Ends the process with STATUS_HEAP_CORRUPTION. No handler of the program runs. */
_Noreturn void os_stop_on_corruption(void);
