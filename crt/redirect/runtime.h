/* The C runtimes being redirected. Each has its own heap, errno and new handler, and an import slot has no
 * room to say which is meant, so every replacement is compiled once for each place in a fixed table. */
#pragma once

#include <stdatomic.h>
#include <windows.h>

#include "host/modules.h"

/* Every release runtime that exists, with room for second copies. */
#define EACH_RUNTIME(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)

#define COUNT_RUNTIME(index) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { RUNTIME_COUNT = 0 EACH_RUNTIME(COUNT_RUNTIME) };

/* One more place stands for all the statically linked runtimes, which share the process heap. */
enum { STATIC_RUNTIMES = RUNTIME_COUNT };

/* Everything is written while the loader is held and before `captured` is set, but for `heap`. */
struct runtime {
    _Atomic(HANDLE) heap; /* NULL until learnt, by any thread: a runtime may not have started yet */
    atomic_bool captured; /* its HeapAlloc is ours, and it is still loaded */
    bool unloaded;        /* its place may be taken by the next runtime of the same kind */
    bool is_wine;
    bool loses_handler; /* _set_new_handler drops its argument, so the handler is kept in this DLL */
    const struct runtime_kind *kind;
    const char *base;
    size_t size;

    /* Each is NULL if the runtime does not export it. */
    int *(*errno_location)(void);
    int (*call_new_handler)(size_t size);
    int (*new_mode)(void);
    HANDLE (*heap_handle)(void);
};

extern struct runtime runtimes[RUNTIME_COUNT + 1];

static inline size_t runtime_index(const struct runtime *runtime)
{
    return (size_t)(runtime - runtimes);
}

/* The place of a runtime DLL, given to it now if need be. NULL for any other module, for a debug runtime, and
 * when the table is full. */
struct runtime *runtime_enrol(const struct host_module *module);

void runtime_forget(const void *module);

/* The captured runtime that holds the address, or NULL. Takes no lock. */
const struct runtime *runtime_holding(const void *address);

/* Whether this is the heap that the runtime's malloc uses. */
bool runtime_learn_heap(struct runtime *runtime, HANDLE heap);

static inline bool runtime_uses_heap(struct runtime *runtime, HANDLE heap)
{
    return heap == atomic_load_explicit(&runtime->heap, memory_order_relaxed) ||
           runtime_learn_heap(runtime, heap);
}

/* The runtime's _callnewh, made to work where it does not. May throw. */
int runtime_call_new_handler(const struct runtime *runtime, size_t size);

/* What Microsoft's malloc does when a request fails: true if the new handler asks for another attempt, else
 * sets errno. May throw. */
bool runtime_rescues(const struct runtime *runtime, size_t size);
