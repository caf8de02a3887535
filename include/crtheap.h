/*
 * crtheap's own functions, in crtheap.dll and crtheapd.dll. Microsoft's (malloc, _msize, _set_new_handler
 * and the rest) keep their usual declarations in <stdlib.h>, <malloc.h> and <new.h>.
 */
#ifndef CRTHEAP_H
#define CRTHEAP_H

#include <stddef.h>

#define CRTHEAP_VERSION_MAJOR 0
#define CRTHEAP_VERSION_MINOR 1
#define CRTHEAP_VERSION_PATCH 0

#ifdef _WIN32
#define CRTHEAP_CALL __cdecl
#else
#define CRTHEAP_CALL
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Non-zero if the address lies in crtheap's memory, allocated or free. Safe for any address. */
int CRTHEAP_CALL crtheap_owns(const void *address);

/* The DLL's version, such as "1.2.3". */
const char *CRTHEAP_CALL crtheap_version(void);

struct crtheap_stats {
    size_t live_blocks;
    size_t live_bytes;      /* as requested; in crtheapd.dll, with each block's header and guards */
    size_t committed_bytes; /* taken from the system now, bookkeeping included */
    size_t peak_committed_bytes;
};

/* Covers all threads. Allocating and freeing count nothing, so this takes time in proportion to the heap. */
void CRTHEAP_CALL crtheap_get_stats(struct crtheap_stats *stats);

#ifdef __cplusplus
}
#endif

#endif
