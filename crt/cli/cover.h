/* Foretells from a module's file what redirection will do for it. In doubt it claims nothing. */
#pragma once

#include "cli/module_graph.h"

enum cover { COVER_YES, COVER_NO, COVER_UNKNOWN, COVER_NOT_NEEDED };

struct verdict {
    enum cover cover;
    char *runtime; /* both from malloc */
    char *reason;
};

struct verdict judge_module(const struct module *module, bool static_crt);
