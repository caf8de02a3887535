/* Operator new and delete behind their fast paths, for every exported form, the debug ones included. */
#pragma once

#include "api/call.h"

/* Loops on the new handler, then throws. `alignment` counts only if the call's family is aligned. */
void *cxx_new(size_t size, size_t alignment, const struct call *call);

/* The same, but any C++ exception gives NULL. */
void *cxx_new_nothrow(size_t size, size_t alignment, const struct call *call);

void cxx_delete(void *block, const struct call *call);
