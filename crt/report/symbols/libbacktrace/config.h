/* What libbacktrace's configure script would write for MinGW. */
#pragma once

#define HAVE_DECL_STRNLEN 1
#define HAVE_STDINT_H 1
