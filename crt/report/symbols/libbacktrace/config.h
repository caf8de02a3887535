/* What libbacktrace's configure script would write for MinGW. */
#pragma once

#define HAVE_DECL_STRNLEN 1
#define HAVE_STDINT_H 1

/* The library holds addresses in uintptr_t, and the x86 command must read x64 images too. Every system header
 * that it includes comes first, to keep the true type. */
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#define uintptr_t uint64_t
