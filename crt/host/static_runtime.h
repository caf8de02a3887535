/* Recognises a C runtime that is linked into an image, from its imports alone, in a file or in memory. */
#pragma once

#include "pe/image.h"

enum static_runtime {
    STATIC_RUNTIME_NONE,         /* the image imports a runtime DLL, or does not import HeapAlloc */
    STATIC_RUNTIME_PROCESS_HEAP, /* its malloc uses the process heap */
    STATIC_RUNTIME_OWN_HEAP,     /* it may make a private heap, as runtimes did until Visual Studio 2012 */
};

/* Any other code that calls HeapAlloc for itself looks the same. */
enum static_runtime static_runtime_in(const pe_image *image);
