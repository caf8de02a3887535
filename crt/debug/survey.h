/* A walk over the list, newest first, during which the program may run: it may allocate, free any block, and
 * throw. The walk meets once each block that is older than its start and is still listed when its turn comes.
 */
#pragma once

#include "debug/block.h"

/* A block as it was when last seen. The request number tells it from a later block at the same address. */
struct landmark {
    const struct debug_block *block;
    uint32_t request;
};

struct survey {
    struct landmark last;        /* the oldest block met whose number is sound */
    struct landmark before_last; /* where to go on from if `last` is freed */
    size_t damaged_since_last;   /* the blocks met after `last` */
};

enum survey_step { SURVEY_SKIP, SURVEY_PAUSE, SURVEY_END };

/* Runs with the roster open, and copies out what it needs. The record may be damaged. */
typedef enum survey_step survey_visitor(const struct debug_block *block, void *context);

struct survey survey_start(void);

/* Visits blocks until one asks for a pause (true), or the walk is over (false). */
bool survey_resume(struct survey *survey, survey_visitor *visit, void *context);

/* How many requests ago this one was. Unlike the numbers themselves, ages survive their wrapping around. */
static inline uint32_t request_age(uint32_t request, uint32_t next_request)
{
    return next_request - request;
}
