/* The link-time seam to the functions of the C runtimes. Neither call changes the last error. */
#pragma once

/* A function of the runtime that the module holding `caller` uses, or of the UCRT if it uses none; or NULL.
 */
void *runtime_function(const char *name, const void *caller);

/* A function of ucrtbase.dll, which is loaded if need be; or NULL. */
void *runtime_universal_function(const char *name);
