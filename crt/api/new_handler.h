/* The new handler and the new mode, shared by all threads. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef int (*new_handler_fn)(size_t size);

/* Runs our handler, or else the one in the caller's runtime. True asks for another attempt. May throw. */
bool api_call_new_handler(size_t size, const void *caller);

new_handler_fn crt_set_new_handler(new_handler_fn handler);
new_handler_fn crt_clear_new_handler(void);
new_handler_fn crt_query_new_handler(void);
int crt_set_new_mode(int mode);
int crt_query_new_mode(void);
int crt_callnewh(size_t size);
