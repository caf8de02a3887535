/* crtheap inspect: which C runtime each module uses, and whether crtheap covers it. Nothing is run. */
#include <stdlib.h>
#include <string.h>

#include "base/attributes.h"
#include "base/bits.h"
#include "cli/commands.h"
#include "cli/cover.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "pe/graft.h"

enum { WIDEST_COLUMN = 40 };

static const char *const cover_names[] = {
    [COVER_YES] = "covered",
    [COVER_NO] = "not covered",
    [COVER_UNKNOWN] = "unknown",
    [COVER_NOT_NEEDED] = "nothing to cover",
};

static void print_heading(const struct image_file *file, const struct module *root)
{
    const pe_graft_record *graft = pe_find_graft(&file->image);
    const char *architecture = pe_architecture_name(file->image.is_64);
    if (pe_is_dll(&file->image)) {
        print_line("%s: %s DLL. The table shows it in a redirected process.", file->name, architecture);
    } else if (!root->asks_for_redirection || !root->heap_dll) {
        print_line("%s: %s program, not redirected by itself. The table shows it under 'crtheap run'.",
                   file->name, architecture);
    } else {
        print_line("%s: %s program, %s: it loads %s by itself.", file->name, architecture,
                   graft ? "patched" : "linked for redirection", root->heap_dll->name);
    }
    if (graft && pe_graft_options(graft)[0])
        print_line("Stored options: %s", pe_graft_options(graft));
}

static int wider(int width, const char *text)
{
    return (int)max_size((size_t)width, min_size(strlen(text), WIDEST_COLUMN));
}

static void print_table(const struct module_graph *graph, const struct verdict *verdicts)
{
    int name_width = wider(0, "MODULE");
    int runtime_width = wider(0, "RUNTIME");
    size_t totals[COUNT_OF(cover_names)] = {0};
    for (size_t i = 0; i < graph->count; i++) {
        name_width = wider(name_width, graph->modules[i].name);
        runtime_width = wider(runtime_width, verdicts[i].runtime);
        totals[verdicts[i].cover]++;
    }
    print_line("%-*s  %-*s  COVER", name_width, "MODULE", runtime_width, "RUNTIME");
    for (size_t i = 0; i < graph->count; i++) {
        const struct verdict *verdict = &verdicts[i];
        print_line("%-*s  %-*s  %s%s%s%s", name_width, graph->modules[i].name, runtime_width,
                   verdict->runtime, cover_names[verdict->cover], verdict->reason[0] ? ": " : "",
                   verdict->reason, graph->modules[i].is_delayed ? " (delay-loaded)" : "");
    }
    print_line("%s", "");
    print_line(
        "%zu covered, %zu not covered, %zu unknown. DLLs loaded later are not listed; 'crtheap run --stats' "
        "shows those.",
        totals[COVER_YES], totals[COVER_NO], totals[COVER_UNKNOWN]);
}

/* A linker takes malloc from the first library that has it, and says nothing about the others. */
static void advise_on_linking(const struct module *module, bool is_root)
{
    const struct module *source = module->malloc_source;
    if (module->asks_for_redirection || module->kind || module->is_stand_in || module->is_system)
        return;
    if (source && source == module->heap_dll) {
        print_line("note: %s takes malloc from %s directly (side by side).", module->name, source->name);
        return;
    }
    if (!source && !module->static_runtime)
        return;
    const char *source_name = source ? source->name : "its static C runtime";
    if (module->heap_dll) {
        print_line(
            "warning: %s imports %s but takes malloc from %s: name crtheap's import library before the C "
            "runtime when you link.",
            module->name, module->heap_dll->name, source_name);
    } else if (is_root) {
        print_line(
            "note: %s takes malloc from %s and does not import crtheap.dll. If you linked crtheap's import "
            "library, it came after the C runtime and was unused: name it first.",
            module->name, source_name);
    }
}

/* These hand over containers, whose debug layout the release DLLs do not know. */
static bool has_no_stand_in(const char *dll)
{
    static const char *const names[] = {"msvcp140d.dll",
                                        "msvcp140_1d.dll",
                                        "msvcp140_2d.dll",
                                        "msvcp140d_atomic_wait.dll",
                                        "msvcp140d_codecvt_ids.dll",
                                        "concrt140d.dll"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (pe_names_dll(dll, names[i]))
            return true;
    }
    return false;
}

static void advise_on_dll(const struct module *module)
{
    if (!module->is_stand_in && pe_names_dll(module->name, "ucrtbased.dll"))
        print_line("note: to run this debug build on crtheap's debug heap, copy the files of "
                   "bin\\debug-runtime beside the program.");
    if (has_no_stand_in(module->name))
        print_line("warning: %s, a debug C++ library, has no stand-in in bin\\debug-runtime: the "
                   "program needs Microsoft's, or a release build.",
                   module->name);
    if (module->problem && !module->is_delayed)
        print_line("warning: %s: %s, so the program may not start.", module->name, module->problem);
}

static bool stores_static_crt(const pe_image *image)
{
    const pe_graft_record *graft = pe_find_graft(image);
    char *text = format("%s", graft ? pe_graft_options(graft) : "");
    char error[OPTIONS_ERROR_CAPACITY];
    struct options options;
    options_init(&options);
    bool stores = options_parse(&options, text, &TEXT_IN(error)) && options.static_crt;
    free(text);
    return stores;
}

static void print_report(const struct image_file *file, const struct module_graph *graph, bool static_crt)
{
    struct verdict *verdicts = allocate_zeroed(graph->count, sizeof *verdicts);
    for (size_t i = 0; i < graph->count; i++)
        verdicts[i] = judge_module(&graph->modules[i], static_crt);
    print_heading(file, &graph->modules[0]);
    print_line("%s", "");
    print_table(graph, verdicts);
    for (size_t i = 0; i < graph->count; i++) {
        advise_on_linking(&graph->modules[i], i == 0);
        advise_on_dll(&graph->modules[i]);
        free(verdicts[i].runtime);
        free(verdicts[i].reason);
    }
    free(verdicts);
}

int inspect_command(struct invocation *call)
{
    struct image_file file;
    wchar_t *path = find_program(call->operand);
    int failure = open_native_image(&file, path, call->operand);
    if (!failure) {
        struct module_graph *graph = read_module_graph(&file, path);
        bool static_crt = call->options.given[OPTION_STATIC_CRT] ? call->options.static_crt
                                                                 : stores_static_crt(&file.image);
        if (graph->is_cut_short)
            failure = fail(EXIT_UNSUPPORTED, "%s: it leads to more than %d modules", file.name, MAX_MODULES);
        else
            print_report(&file, graph, static_crt);
        free_module_graph(graph);
        close_image_file(&file);
    }
    free(path);
    return failure;
}
