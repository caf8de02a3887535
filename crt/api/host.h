/*
 * The link-time seam to the C runtimes of the process: crt/host in the DLLs, a fake in the unit tests.
 * The caller's runtime is the one imported by the module that holds `caller`, else the program's.
 * None of these changes the last error.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* errno values, the same in every Microsoft runtime. */
enum host_errno { HOST_ENOMEM = 12, HOST_EINVAL = 22 };

void host_set_errno(int value, const void *caller);

/* Sets errno to EINVAL and runs the invalid-parameter handler, which may end the process or throw. */
void host_invalid_parameter(const void *caller);

/* Runs the runtime's new handler, if it has one. True asks for another attempt. May throw. */
bool host_call_new_handler(size_t size, const void *caller);

/* An export of the C++ support library that the caller uses (vcruntime, else its C runtime), or NULL. */
void *host_cxx_support(const char *name, const void *caller);

/* The system heap that the runtimes' _get_heap_handle stands for. */
void *host_process_heap(void);

/* A system heap that a C runtime allocates from. */
struct host_heap;

/* The heap in which `block` is a live block, or NULL. Safe for any address. */
const struct host_heap *host_heap_of(const void *block);

/* These take a block of that heap. With `in_place`, a resize fails rather than moves. */
size_t host_heap_size(const struct host_heap *heap, const void *block);
void *host_heap_resize(const struct host_heap *heap, void *block, size_t size, bool in_place);
void host_heap_free(const struct host_heap *heap, void *block);

/* Reads a pointer from memory that is not ours; NULL if that memory cannot be read. */
void *host_read_pointer(void *const *address);

/*
 * Whether the runtime that owns `heap`, or the program's for NULL, is Wine's, which pads aligned blocks a
 * little differently. The answer never changes.
 */
bool host_is_wine_runtime(const struct host_heap *heap);
