/* The message inside an MSVC std::exception. */
#pragma once

#include <stdint.h>

struct exception_data {
    const char *what;
    uint8_t owns_what; /* any value but 0 means yes; the padding after it belongs to the caller */
};

/* __std_exception_copy. Leaves `to` as it was when memory runs out. */
void cxx_exception_copy(const struct exception_data *from, struct exception_data *to);

/* __std_exception_destroy. */
void cxx_exception_destroy(struct exception_data *data);
