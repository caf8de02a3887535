#include "cli/cover.h"

#include <stdlib.h>

#include "base/bits.h"
#include "cli/memory.h"

static char *name_runtimes(const struct module *module)
{
    if (module->kind || module->is_stand_in)
        return format("(is one)");
    if (module->runtime_count == 0 || module->static_runtime)
        return format("%s", module->problem ? "?" : module->static_runtime ? "static" : "none");
    char *names = format("%s", module->runtimes[0]->name);
    for (size_t i = 1; i < min_size(module->runtime_count, MAX_RUNTIMES_OF_MODULE); i++) {
        char *longer = format("%s+%s", names, module->runtimes[i]->name);
        free(names);
        names = longer;
    }
    return names;
}

static struct verdict verdict(enum cover cover, char *reason)
{
    return (struct verdict){.cover = cover, .reason = reason};
}

static struct verdict judge_runtime(const struct module *runtime)
{
    const struct runtime_kind *kind = runtime->kind ? runtime->kind : runtime_named(runtime->name);
    if (runtime->is_stand_in)
        return verdict(COVER_NO,
                       format("%s is a stand-in, and is not redirected: it forwards to %s", runtime->name,
                              runtime->heap_dll ? runtime->heap_dll->name : "other DLLs"));
    if (kind && kind->is_debug)
        return verdict(COVER_NO, format("%s is a debug runtime, which is never redirected", runtime->name));
    if (runtime->problem)
        return verdict(COVER_UNKNOWN, format("%s: %s", runtime->name, runtime->problem));
    if (!runtime->kind || !runtime->allocates || !runtime->frees)
        return verdict(COVER_NO, format("%s does not allocate as a known runtime does", runtime->name));
    return verdict(COVER_YES, format("%s", ""));
}

static struct verdict judge_client(const struct module *module)
{
    if (module->runtime_count > MAX_RUNTIMES_OF_MODULE)
        return verdict(COVER_UNKNOWN, format("it imports too many runtimes"));
    for (size_t i = 0; i < module->runtime_count; i++) {
        struct verdict of_runtime = judge_runtime(module->runtimes[i]);
        if (of_runtime.cover != COVER_YES)
            return of_runtime;
        free(of_runtime.reason);
    }
    return verdict(COVER_YES, format("%s", ""));
}

static struct verdict judge_static(const struct module *module, bool static_crt)
{
    if (module->static_runtime == STATIC_RUNTIME_OWN_HEAP)
        return verdict(COVER_NO, format("a static C runtime that may make a heap of its own"));
    if (!module->frees)
        return verdict(COVER_NO, format("it imports HeapAlloc but not HeapFree"));
    if (!static_crt)
        return verdict(COVER_NO, format("a static C runtime is left alone without --static-crt"));
    return verdict(COVER_YES, format("by --static-crt"));
}

static struct verdict judge(const struct module *module, bool static_crt)
{
    if (module->kind || module->is_stand_in || (module->problem && runtime_named(module->name)))
        return judge_runtime(module);
    if (module->problem)
        return verdict(COVER_UNKNOWN, format("%s", module->problem));
    if (module->static_runtime)
        return judge_static(module, static_crt);
    if (module->runtime_count > 0)
        return judge_client(module);
    return verdict(COVER_NOT_NEEDED, format("%s", module->is_heap_dll  ? "crtheap itself"
                                                  : module->is_il_only ? ".NET only"
                                                  : module->is_system  ? "part of Windows"
                                                                       : "it imports no C heap"));
}

struct verdict judge_module(const struct module *module, bool static_crt)
{
    struct verdict result = judge(module, static_crt);
    result.runtime = name_runtimes(module);
    return result;
}
