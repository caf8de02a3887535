/* Checks of the whole heap. */
#include "debug/verify.h"

#include "api/blocks.h"
#include "debug/describe.h"
#include "debug/layout.h"
#include "debug/report.h"
#include "debug/survey.h"
#include "os/thread_slot.h"

/* A damaged block, with a bit for each enum fault_kind that it shows. */
struct finding {
    struct block_facts facts;
    unsigned kinds;
};

static _Atomic unsigned calls_since_check;

/* The stack frame of the automatic check that this thread is in, or was last thrown out of. */
THREAD_SLOT void *verify_running_frame = NULL;

static unsigned kinds_of_damage(const struct debug_block *block)
{
    if (block_holding(block) != block)
        return 1U << FAULT_DAMAGED_HEADER;
    unsigned kinds = 0;
    for (enum fault_kind kind = FAULT_OVERRUN; kind <= FAULT_WRITE_AFTER_FREE; kind++)
        if (block_damage(block, kind))
            kinds |= 1U << kind;
    return kinds;
}

static enum survey_step find_damage(const struct debug_block *block, void *context)
{
    unsigned kinds = kinds_of_damage(block);
    if (!kinds)
        return SURVEY_SKIP;
    *(struct finding *)context = (struct finding){facts_of(block), kinds};
    return SURVEY_PAUSE;
}

static void report_finding(const struct finding *finding)
{
    static const enum fault_kind order[] = {FAULT_DAMAGED_HEADER, FAULT_UNDERRUN, FAULT_OVERRUN,
                                            FAULT_WRITE_AFTER_FREE};
    char bytes[DESCRIPTION_CAPACITY];
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (finding->kinds & (1U << order[i])) {
            describe_damage(&TEXT_IN(bytes), order[i], &finding->facts);
            report_from_heap(_CRT_WARN, bytes);
        }
    }
    struct text text = TEXT_IN(bytes);
    text_add(&text, type_name(finding->facts.type));
    text_add(&text, " located at ");
    text_add_address(&text, finding->facts.data);
    text_add(&text, " is ");
    text_add_unsigned(&text, finding->facts.size);
    text_add(&text, " bytes long.\n");
    report_from_heap(_CRT_WARN, bytes);
}

bool blocks_validate(void)
{
    struct survey survey = survey_start();
    struct finding finding;
    return heap_validate() && !survey_resume(&survey, find_damage, &finding);
}

int _CrtCheckMemory(void)
{
    if (!flag_is_set(_CRTDBG_ALLOC_MEM_DF))
        return true;
    bool sound = heap_validate();
    if (!sound) {
        char message[] = "Heap validation failed.\n";
        report_from_heap(_CRT_WARN, message);
    }
    struct survey survey = survey_start();
    for (struct finding finding; survey_resume(&survey, find_damage, &finding); sound = false)
        report_finding(&finding);
    return sound;
}

void verify_restart_count(void)
{
    store_relaxed(&calls_since_check, 0);
}

static bool is_due(int flags)
{
    return (flags & _CRTDBG_CHECK_ALWAYS_DF) ||
           (atomic_fetch_add(&calls_since_check, 1) + 1) % check_frequency(flags) == 0;
}

void verify_automatically(int flags)
{
    /* A report hook that allocates must not start another check. A flag would stay set if the hook threw. */
    void *frame = __builtin_frame_address(0);
    if ((uintptr_t)frame < (uintptr_t)thread_slot_get(verify_running_frame) || !is_due(flags))
        return;
    thread_slot_set(verify_running_frame, frame);
    if (!_CrtCheckMemory()) {
        char message[] = "Assertion failed: _CrtCheckMemory()\n";
        report_from_heap(_CRT_ASSERT, message);
    }
    thread_slot_set(verify_running_frame, NULL);
}
