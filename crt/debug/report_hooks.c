/* The program's report hooks: a counted chain, newest first, and then the single hook. */
#include "debug/report.h"

#include "api/call.h"
#include "api/host.h"
#include "base/attributes.h"
#include "debug/lock.h"

enum { MAX_HOOKS = 64 };

struct hook {
    _CRT_REPORT_HOOK narrow; /* one of the two is NULL */
    _CRT_REPORT_HOOKW wide;
    int references;
};

/* Oldest first. */
struct chain {
    size_t length;
    struct hook hooks[MAX_HOOKS];
};

static struct lock chain_lock;
static struct chain chain;
static _Atomic(_CRT_REPORT_HOOK) single_hook;

/* Takes the hook out of the chain, and returns the references that it had. */
static int take_out(struct hook hook)
{
    int references = 0;
    size_t kept = 0;
    for (size_t i = 0; i < chain.length; i++) {
        if (chain.hooks[i].narrow == hook.narrow && chain.hooks[i].wide == hook.wide)
            references = chain.hooks[i].references;
        else
            chain.hooks[kept++] = chain.hooks[i];
    }
    chain.length = kept;
    return references;
}

static int install(struct hook hook)
{
    hook.references = take_out(hook) + 1;
    if (chain.length == MAX_HOOKS)
        return -1;
    chain.hooks[chain.length++] = hook;
    return hook.references;
}

static int uninstall(struct hook hook)
{
    for (struct hook *entry = chain.hooks; entry < chain.hooks + chain.length; entry++)
        if (entry->narrow == hook.narrow && entry->wide == hook.wide)
            return --entry->references ? entry->references : take_out(hook);
    return -1;
}

static int change_chain(int operation, struct hook hook, const void *caller)
{
    bool installing = operation == _CRT_RPTHOOK_INSTALL;
    if ((!installing && operation != _CRT_RPTHOOK_REMOVE) || (!hook.narrow && !hook.wide)) {
        host_invalid_parameter(caller);
        return -1;
    }
    lock_take(&chain_lock);
    int references = installing ? install(hook) : uninstall(hook);
    lock_release(&chain_lock);
    if (references < 0)
        host_set_errno(installing ? HOST_ENOMEM : HOST_EINVAL, caller);
    return references;
}

int _CrtSetReportHook2(int operation, _CRT_REPORT_HOOK hook)
{
    return change_chain(operation, (struct hook){.narrow = hook}, CALLER());
}

int _CrtSetReportHookW2(int operation, _CRT_REPORT_HOOKW hook)
{
    return change_chain(operation, (struct hook){.wide = hook}, CALLER());
}

_CRT_REPORT_HOOK _CrtSetReportHook(_CRT_REPORT_HOOK hook)
{
    return atomic_exchange(&single_hook, hook);
}

_CRT_REPORT_HOOK _CrtGetReportHook(void)
{
    return single_hook;
}

/* Out of line, so that its buffer costs stack only when there is a wide hook. */
static NOINLINE int call_wide(_CRT_REPORT_HOOKW hook, const struct report *report, int *result)
{
    if (report->wide)
        return hook(report->type, report->wide, result);
    wchar_t wide[REPORT_CAPACITY];
    MultiByteToWideChar(CP_ACP, 0, report->text, -1, wide, REPORT_CAPACITY);
    return hook(report->type, wide, result);
}

bool report_to_hooks(const struct report *report, int *result)
{
    /* A copy, because a hook may change the chain. */
    struct hook hooks[MAX_HOOKS];
    lock_take(&chain_lock);
    size_t count = chain.length;
    for (size_t i = 0; i < count; i++)
        hooks[i] = chain.hooks[i];
    lock_release(&chain_lock);

    while (count--) {
        const struct hook *hook = &hooks[count];
        if (hook->narrow ? hook->narrow(report->type, report->text, result)
                         : call_wide(hook->wide, report, result))
            return true;
    }
    _CRT_REPORT_HOOK last = single_hook;
    return last && last(report->type, report->text, result);
}
