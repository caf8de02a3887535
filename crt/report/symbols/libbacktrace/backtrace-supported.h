/* The other header that libbacktrace's configure script would write. */
#pragma once

#define BACKTRACE_SUPPORTED 1
#define BACKTRACE_SUPPORTS_THREADS 0
