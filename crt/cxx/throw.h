/* Throws Microsoft's standard exceptions from C. */
#pragma once

_Noreturn void cxx_throw_bad_alloc(void);
_Noreturn void cxx_throw_bad_array_new_length(void);
