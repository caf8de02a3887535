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

/*
 * Puts the whole process on crtheap for good, modules loaded later included. It may be called at any time,
 * from any thread, and more than once. Non-zero if every release C runtime DLL now loaded is redirected;
 * otherwise crtheap_status says which is not.
 */
int CRTHEAP_CALL crtheap_redirect(void);

/* Whether a module's malloc uses crtheap, and if not, why. */
enum crtheap_cover {
    CRTHEAP_COVERED,
    CRTHEAP_NO_RUNTIME,      /* it uses no C runtime */
    CRTHEAP_NOT_REDIRECTED,  /* the process has not been redirected */
    CRTHEAP_DEBUG_RUNTIME,   /* debug runtimes are left alone */
    CRTHEAP_RUNTIME_REFUSED, /* its runtime's heap imports are hooked, missing or unwritable */
    CRTHEAP_STATIC_RUNTIME,  /* static runtimes are left alone without the static-crt option */
    CRTHEAP_PRIVATE_HEAP     /* its static runtime may use a private heap */
};

enum { CRTHEAP_NAME_CAPACITY = 260 };

/* The strings last as long as the process. */
struct crtheap_module_status {
    void *module;        /* its HMODULE */
    const char *runtime; /* such as "ucrtbase.dll"; or "static", or "none" */
    const char *reason;  /* the cover, in words */
    enum crtheap_cover cover;
    int guarded; /* non-zero if its HeapFree and the like can be given a block of crtheap's */
    wchar_t name[CRTHEAP_NAME_CAPACITY]; /* of its file, without the folder */
};

/* Describes the first `capacity` loaded modules, the program first, and returns how many there are in all. */
size_t CRTHEAP_CALL crtheap_status(struct crtheap_module_status *modules, size_t capacity);

/* For operators new and delete that a program defines itself, as <crtheap/operators.cpp> does. */
enum { CRTHEAP_FORM_PLAIN = 0, CRTHEAP_FORM_ARRAY = 1, CRTHEAP_FORM_ALIGNED = 2, CRTHEAP_FORM_SIZED = 4 };

/*
 * One attempt: no handler runs, and NULL means failure. `alignment` and a delete's `size` count only if the
 * form says so. crtheapd.dll checks that forms and sizes match, and attributes the call to `caller`.
 */
void *CRTHEAP_CALL crtheap_new(size_t size, size_t alignment, unsigned form, const void *caller);
void CRTHEAP_CALL crtheap_delete(void *block, size_t size, unsigned form, const void *caller);

/* Makes the operator delete inside libstdc++-6.dll, loaded now or later, give crtheap's blocks back to it. */
void CRTHEAP_CALL crtheap_share_with_libstdcxx(void);

#ifdef __cplusplus
}
#endif

#endif
