/* std::set_new_handler, which also sets the handler of api/new_handler.h. */
#pragma once

typedef void (*std_handler_fn)(void);

std_handler_fn std_set_new_handler(std_handler_fn handler);
