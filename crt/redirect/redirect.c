#include "redirect/redirect.h"

#include "api/contract.h"
#include "base/atomics.h"
#include "crtheap.h"
#include "options/process.h"
#include "pe/locate.h"
#include "pe/startup.h"
#include "redirect/fast_layer.h"
#include "redirect/imports.h"
#include "redirect/replacements.h"
#include "redirect/runtime_layer.h"
#include "redirect/settings.h"
#include "redirect/status.h"
#include "redirect/survey.h"
#include "redirect/tolerant.h"
#include "redirect/watch.h"

struct options redirect_settings;

/* Set once, while the loader is held. */
static atomic_bool is_on;

struct target {
    const void *module;
    bool is_system;
    struct runtime *runtime; /* if the module is, or holds, one that is to be captured */
};

static struct target target_of(const struct host_module *module)
{
    struct target target = {module->base, system_owns_module(module), runtime_enrol(module)};
    if (redirect_settings.static_crt && survey_static_runtime(module) == STATIC_RUNTIME_PROCESS_HEAP)
        target.runtime = &runtimes[STATIC_RUNTIMES];
    return target;
}

static void replace(const struct host_module *module, import_chooser *choose, struct target *target)
{
    pe_image image;
    if (module->base != pe_this_module() && pe_open_module(&image, module->base) == PE_OK)
        imports_replace(&image, choose, target);
}

static const void *choose_guard(const void *address, const char *name, void *context)
{
    (void)name;
    const struct target *target = context;
    enum system_function function = system_function_at(address);
    if (function == SYSTEM_OTHER || function == SYSTEM_HEAP_ALLOC)
        return NULL;
    if (target->runtime == NULL)
        return target->is_system ? system_module_replacement(target->module, function)
                                 : common_replacement(function);
    const void *replacement = runtime_layer_replacement(target->runtime, function);
    return replacement != NULL ? replacement : common_replacement(function);
}

static const void *choose_allocation(const void *address, const char *name, void *context)
{
    (void)name;
    const struct target *target = context;
    bool allocates = system_function_at(address) == SYSTEM_HEAP_ALLOC;
    return allocates ? runtime_layer_replacement(target->runtime, SYSTEM_HEAP_ALLOC) : NULL;
}

static const void *choose_shortcut(const void *address, const char *name, void *context)
{
    (void)context;
    return fast_layer_replacement(address, name);
}

/* First step: the module can be handed our blocks. It makes none yet. */
static void guard(const struct host_module *module)
{
    struct target target = target_of(module);
    replace(module, choose_guard, &target);
}

/* Second step: a runtime allocates from our heap. That is one store, made only if every function that could
 * be given the block is ours, so a runtime is redirected wholly or not at all. */
static void capture(const struct host_module *module)
{
    struct target target = target_of(module);
    if (target.runtime == NULL)
        return;
    bool is_dll = runtime_index(target.runtime) != STATIC_RUNTIMES;
    if (is_dll && load_relaxed(&target.runtime->captured))
        return;
    struct survey survey = survey_module(module->base);
    if (!survey.frees || survey.unguarded || survey.hooked)
        return;
    replace(module, choose_allocation, &target);
    if (!survey_module(module->base).captured)
        return;
    if (is_dll)
        fast_layer_prepare(target.runtime);
    store_release(&target.runtime->captured, true);
}

/* Third step: the module goes past the runtimes that were captured. */
static void speed_up(const struct host_module *module)
{
    replace(module, choose_shortcut, NULL);
}

static void cover(const struct host_module *module)
{
    guard(module);
    capture(module);
    speed_up(module);
}

static void forget(const struct host_module *module)
{
    runtime_forget(module->base);
}

static void turn_on(void *context)
{
    static struct watcher watcher = {.loaded = cover, .unloaded = forget};
    (void)context;
    if (load_relaxed(&is_on))
        return;
    redirect_settings = *process_options();
    if (redirect_settings.tolerant)
        tolerant_start();
    system_learn();
    runtimes[STATIC_RUNTIMES].heap = GetProcessHeap();
    api_share_aligned_blocks();

    /* Other threads go on allocating, so every module takes each step before any takes the next. */
    visit_modules(guard);
    visit_modules(capture);
    visit_modules(speed_up);
    watch_later_modules(&watcher);
    store_release(&is_on, true);
}

bool redirect_is_on(void)
{
    return load_acquire(&is_on);
}

/* A DLL that is redirecting has replaced this import of ours, as it has everyone's. */
const void *redirect_rival_export(const char *name)
{
    return host_own_export(host_module_at(GetProcAddress), name);
}

int crtheap_redirect(void)
{
    int (*rival)(void) = redirect_rival_export("crtheap_redirect");
    if (rival != NULL)
        return rival();
    with_loader_held(turn_on, NULL);
    return status_covers_every_runtime();
}

/* What a program imports in order to be redirected as it starts. In a DLL linked for redirection it runs
 * among the C initialisers, where anything but 0 is a failure. */
int crtheap_autostart(void);
int crtheap_autostart(void)
{
    if (redirect_rival_export("crtheap_autostart") == NULL)
        with_loader_held(turn_on, NULL);
    return 0;
}

void redirect_attach(void)
{
    if (pe_startup_requested())
        crtheap_autostart();
}

void redirect_detach(void)
{
    if (redirect_settings.stats)
        status_print();
}
