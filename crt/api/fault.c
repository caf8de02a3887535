#include "api/fault.h"

#include "base/atomics.h"
#include "base/text.h"
#include "os/os.h"

enum { LINE_CAPACITY = 160 };

static atomic_bool tolerated;

static const char *fault_name(enum block_action action, enum heap_verdict verdict)
{
    if (action == ACTION_FREE)
        return verdict == VERDICT_FREED ? "double free of " : "invalid free of ";
    return action == ACTION_RESIZE ? "invalid resize of " : "invalid size query of ";
}

static const char *fault_cause(enum heap_verdict verdict)
{
    if (verdict == VERDICT_FREED)
        return ": the block is already free";
    if (verdict == VERDICT_STRAY)
        return ": not the start of a live block";
    return ": no heap holds such a block (already freed, or never allocated)";
}

void fault_report(enum block_action action, enum heap_verdict verdict, const void *address)
{
    bool carry_on = load_relaxed(&tolerated);
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: ");
    text_add(&line, fault_name(action, verdict));
    text_add_address(&line, address);
    text_add(&line, fault_cause(verdict));
    text_add(&line, carry_on ? "; ignored\n" : "\n");
    os_write_error(line.bytes, line.length);
    if (!carry_on)
        os_stop_on_corruption();
}

void fault_tolerate(void)
{
    store_relaxed(&tolerated, true);
}
