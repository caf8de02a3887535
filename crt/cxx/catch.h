/* `try { return body(context); } catch (...) { return NULL; }` for MSVC exceptions, from C. */
#pragma once

/* Structured exceptions pass through, as they do under /EHsc. */
void *cxx_catch_all(void *(*body)(const void *context), const void *context);
