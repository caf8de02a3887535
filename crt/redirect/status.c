#include "redirect/status.h"

#include "base/attributes.h"
#include "base/text.h"
#include "crtheap.h"
#include "os/os.h"
#include "pe/imports.h"
#include "pe/locate.h"
#include "redirect/redirect.h"
#include "redirect/settings.h"
#include "redirect/survey.h"
#include "redirect/system.h"
#include "redirect/watch.h"

enum {
    UTF8_PER_UNIT = 3,
    NAME_CAPACITY = CRTHEAP_NAME_CAPACITY * UTF8_PER_UNIT,
    LINE_CAPACITY = NAME_CAPACITY + 256
};

static const char *const reasons[] = {
    [CRTHEAP_COVERED] = "covered",
    [CRTHEAP_NO_RUNTIME] = "uses no C runtime",
    [CRTHEAP_NOT_REDIRECTED] = "not covered: the process is not redirected",
    [CRTHEAP_DEBUG_RUNTIME] = "not covered: a debug runtime is left alone",
    [CRTHEAP_RUNTIME_REFUSED] = "not covered: the runtime's heap imports are hooked, missing or unwritable",
    [CRTHEAP_STATIC_RUNTIME] = "not covered: a static runtime is left alone without --static-crt",
    [CRTHEAP_PRIVATE_HEAP] = "not covered: its static runtime may use a private heap",
};

static enum crtheap_cover cover_by_imports(const void *module)
{
    if (!redirect_is_on())
        return CRTHEAP_NOT_REDIRECTED;
    return survey_module(module).captured ? CRTHEAP_COVERED : CRTHEAP_RUNTIME_REFUSED;
}

static enum crtheap_cover cover_of_static_runtime(const struct host_module *module)
{
    switch (survey_static_runtime(module)) {
    case STATIC_RUNTIME_PROCESS_HEAP:
        return redirect_settings.static_crt ? cover_by_imports(module->base) : CRTHEAP_STATIC_RUNTIME;
    case STATIC_RUNTIME_OWN_HEAP:
        return CRTHEAP_PRIVATE_HEAP;
    default:
        return CRTHEAP_NO_RUNTIME;
    }
}

static void copy_file_name(wchar_t *name, const wchar_t *path)
{
    const wchar_t *start = path;
    for (; *path != L'\0'; path++) {
        if (*path == L'\\')
            start = path + 1;
    }
    lstrcpynW(name, start, CRTHEAP_NAME_CAPACITY);
}

static enum crtheap_cover cover_of_runtime(const void *runtime)
{
    return host_runtime_kind(runtime)->is_debug ? CRTHEAP_DEBUG_RUNTIME : cover_by_imports(runtime);
}

/* Goes by what the imports are bound to, since two loaded runtimes can share a name. */
static enum crtheap_cover cover_of_imported_dll(pe_import_walk *walk, const struct runtime_kind *kind)
{
    while (pe_next_symbol(walk)) {
        /* Only the functions of a captured runtime are replaced. */
        if (redirect_is_on() && system_self_holds(*pe_slot(walk)) && !kind->is_debug)
            return CRTHEAP_COVERED;
        const void *provider = host_module_at(*pe_slot(walk));
        if (host_runtime_kind(provider) != NULL)
            return cover_of_runtime(provider);
    }
    return kind->is_debug ? CRTHEAP_DEBUG_RUNTIME : CRTHEAP_RUNTIME_REFUSED;
}

/* Of several runtimes, names the first that is not covered. False if the module imports none. */
static bool describe_client(const void *module, struct crtheap_module_status *status)
{
    pe_image image;
    pe_import_walk walk;
    if (pe_open_module(&image, module) != PE_OK)
        return false;
    pe_walk_imports(&walk, &image, PE_IMPORTS_STATIC);
    while (status->cover == CRTHEAP_COVERED && pe_next_dll(&walk)) {
        const struct runtime_kind *kind = runtime_imported_as(walk.dll);
        if (kind != NULL) {
            status->runtime = kind->name;
            status->cover = cover_of_imported_dll(&walk, kind);
        }
    }
    return status->runtime != NULL;
}

static void describe(const struct host_module *module, struct crtheap_module_status *status)
{
    const struct runtime_kind *kind = host_runtime_kind(module->base);
    status->runtime = NULL;
    status->cover = CRTHEAP_COVERED;
    if (kind != NULL) {
        status->runtime = kind->name;
        status->cover = cover_of_runtime(module->base);
    } else if (!describe_client(module->base, status)) {
        status->cover = cover_of_static_runtime(module);
        status->runtime = status->cover == CRTHEAP_NO_RUNTIME ? "none" : "static";
    }
    status->module = module->base;
    status->reason = reasons[status->cover];
    status->guarded =
        redirect_is_on() && (module->base == pe_this_module() || !survey_module(module->base).unguarded);
    copy_file_name(status->name, module->path);
}

struct listing {
    struct crtheap_module_status *modules;
    size_t capacity;
    size_t count;
};

static bool list_module(const struct host_module *module, void *context)
{
    struct listing *listing = context;
    if (listing->count < listing->capacity)
        describe(module, &listing->modules[listing->count]);
    listing->count++;
    return true;
}

size_t crtheap_status(struct crtheap_module_status *modules, size_t capacity)
{
    __typeof__(&crtheap_status) rival = redirect_rival_export("crtheap_status");
    if (rival != NULL)
        return rival(modules, capacity);
    watch_catch_up();
    struct listing listing = {.modules = modules, .capacity = capacity};
    host_each_module(list_module, &listing);
    return listing.count;
}

static bool check_runtime(const struct host_module *module, void *context)
{
    bool *all_covered = context;
    const struct runtime_kind *kind = host_runtime_kind(module->base);
    *all_covered = kind == NULL || kind->is_debug || cover_by_imports(module->base) == CRTHEAP_COVERED;
    return *all_covered;
}

bool status_covers_every_runtime(void)
{
    bool all_covered = false;
    watch_catch_up();
    host_each_module(check_runtime, &all_covered);
    return all_covered;
}

static bool is_system_client(const struct host_module *module)
{
    return system_owns_module(module) && host_runtime_kind(module->base) == NULL;
}

static void print_module(const struct host_module *module)
{
    struct crtheap_module_status status;
    describe(module, &status);
    bool is_routine =
        status.cover == CRTHEAP_NO_RUNTIME || (status.cover == CRTHEAP_COVERED && is_system_client(module));
    if (is_routine && status.guarded)
        return;
    char name[NAME_CAPACITY] = "";
    WideCharToMultiByte(CP_UTF8, 0, status.name, -1, name, sizeof name, NULL, NULL);

    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: ");
    text_add(&line, name);
    text_add(&line, " (");
    text_add(&line, status.runtime);
    text_add(&line, "): ");
    text_add(&line, status.reason);
    text_add(&line, status.guarded ? "\n" : "; its HeapFree is not guarded\n");
    os_write_error(line.bytes, line.length);
}

static void print_totals(void)
{
    struct crtheap_stats stats;
    crtheap_get_stats(&stats);
    char bytes[LINE_CAPACITY];
    struct text line = TEXT_IN(bytes);
    text_add(&line, "crtheap: ");
    text_add_unsigned(&line, stats.live_blocks);
    text_add(&line, " blocks live at exit (");
    text_add_unsigned(&line, stats.live_bytes);
    text_add(&line, " bytes); ");
    text_add_unsigned(&line, stats.committed_bytes);
    text_add(&line, " bytes committed, ");
    text_add_unsigned(&line, stats.peak_committed_bytes);
    text_add(&line, " at the peak\n");
    os_write_error(line.bytes, line.length);
}

void status_print(void)
{
    visit_modules(print_module);
    print_totals();
}
