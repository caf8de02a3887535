/* The call record of a _dbg function. */
#pragma once

#include "api/call.h"

/* Valid only in the exported function itself. */
#define TYPED_CALL(of_family, type, file_name, line_number) \
    (&(const struct call){.caller = CALLER(),               \
                          .family = (of_family),            \
                          .typed = true,                    \
                          .block_type = (type),             \
                          .file = (file_name),              \
                          .line = (line_number)})

#define PLAIN_CALL(type, file, line) TYPED_CALL(FAMILY_MALLOC, type, file, line)
