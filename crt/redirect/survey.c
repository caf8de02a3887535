#include "redirect/survey.h"

#include "pe/graft.h"
#include "pe/imports.h"
#include "redirect/replacements.h"
#include "redirect/runtime_layer.h"

/* The heap function that the address is our replacement for. */
static enum system_function replaced_function(const void *address)
{
    if (!system_self_holds(address))
        return SYSTEM_OTHER;
    for (enum system_function function = 0; function <= SYSTEM_HEAP_ALLOC; function++) {
        for (size_t index = 0; index <= STATIC_RUNTIMES; index++) {
            if (address == runtime_layer_replacement(&runtimes[index], function))
                return function;
        }
        if (address == common_replacement(function))
            return function;
    }
    return SYSTEM_OTHER;
}

static void note_import(struct survey *survey, const pe_import_walk *walk, pe_import_kind kind)
{
    const void *address = *pe_slot(walk);
    enum system_function function = system_function_at(address);
    bool is_original = function != SYSTEM_OTHER;
    /* A delay-load slot that is not yet resolved will be given our replacement. */
    if (!is_original && kind == PE_IMPORTS_DELAYED)
        return;
    if (!is_original)
        function = replaced_function(address);
    bool is_ours = !is_original && function != SYSTEM_OTHER;
    if (function == SYSTEM_OTHER)
        function = system_function_named(walk->name);

    survey->frees |= function == SYSTEM_HEAP_FREE;
    survey->unguarded |= system_receives_blocks(function) && !is_ours;
    if (function == SYSTEM_HEAP_ALLOC) {
        survey->captured |= is_ours;
        survey->hooked |= !is_ours && !is_original;
    }
}

static void note_table(struct survey *survey, const pe_image *image, pe_import_kind kind)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, kind);
    while (pe_next_dll(&walk)) {
        while (pe_next_symbol(&walk))
            note_import(survey, &walk, kind);
    }
    survey->unguarded |= walk.damaged;
}

struct survey survey_module(const void *module)
{
    struct survey survey = {0};
    pe_image image;
    if (pe_open_module(&image, module) != PE_OK)
        return (struct survey){.unguarded = true};
    note_table(&survey, &image, PE_IMPORTS_STATIC);
    note_table(&survey, &image, PE_IMPORTS_DELAYED);
    return survey;
}

enum static_runtime survey_static_runtime(const struct host_module *module)
{
    pe_image image;
    if (host_runtime_kind(module->base) != NULL || system_owns_module(module) ||
        host_own_export(module->base, PE_STARTUP_SYMBOL) != NULL ||
        pe_open_module(&image, module->base) != PE_OK)
        return STATIC_RUNTIME_NONE;
    return static_runtime_in(&image);
}
