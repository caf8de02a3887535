#include "debug/survey.h"

#include "debug/observer.h"
#include "debug/roster.h"

struct survey survey_start(void)
{
    return (struct survey){.last.request = debug_next_request()};
}

static bool still_stands(struct block_list *list, struct landmark landmark)
{
    return list_holds(list, landmark.block) && (uint32_t)landmark.block->header.request == landmark.request;
}

static struct landmark find_way_back(const struct survey *survey, struct block_list *list)
{
    if (still_stands(list, survey->last))
        return survey->last;
    if (still_stands(list, survey->before_last))
        return survey->before_last;
    return (struct landmark){0};
}

static enum survey_step walk(struct survey *survey, struct block_list *list, survey_visitor *visit,
                             void *context)
{
    const uint32_t now = debug_next_request();
    const uint32_t age_reached = request_age(survey->last.request, now);
    struct landmark passed = find_way_back(survey, list);
    bool retracing = !passed.block || passed.request != survey->last.request;
    size_t damaged = 0;

    for (const struct debug_block *block = passed.block; (block = list_next(list, block));) {
        struct landmark here = {block, (uint32_t)block->header.request};
        if (!block_is_numbered(block)) {
            if (damaged++ < survey->damaged_since_last)
                continue;
            survey->damaged_since_last++;
        } else if (retracing && request_age(here.request, now) <= age_reached) {
            passed = here;
            continue;
        } else {
            *survey = (struct survey){.last = here, .before_last = passed};
            passed = here;
            retracing = false;
            damaged = 0;
        }
        enum survey_step step = visit(block, context);
        if (step != SURVEY_SKIP)
            return step;
    }
    return SURVEY_END;
}

bool survey_resume(struct survey *survey, survey_visitor *visit, void *context)
{
    enum survey_step step = walk(survey, roster_open(), visit, context);
    roster_close();
    return step == SURVEY_PAUSE;
}
