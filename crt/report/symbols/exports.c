/* The last resort: the nearest export at or below an address. */
#include "pe/exports.h"
#include "report/symbols/sources.h"

#include <string.h>

/* Aliases fall in reverse order of name, so that the search, which takes the last, finds the first. */
static int compare_exports(const void *left_item, const void *right_item)
{
    const pe_export *left = *(void *const *)left_item;
    const pe_export *right = *(void *const *)right_item;
    if (left->rva != right->rva)
        return left->rva < right->rva ? -1 : 1;
    return strcmp(right->name, left->name);
}

static void list_exports(struct arena *arena, struct module_file *file)
{
    pe_export export;
    for (uint32_t i = 0; pe_export_at(&file->image, i, &export); i++) {
        if (!export.forwarder)
            list_add(arena, &file->exports, arena_copy(arena, &export, sizeof(export)));
    }
    list_sort(&file->exports, compare_exports);
    file->exports_listed = true;
}

static const pe_export *nearest_export(const struct list *exports, uint32_t rva)
{
    size_t low = 0;
    size_t high = exports->count;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (((const pe_export *)exports->items[middle])->rva <= rva)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? exports->items[low - 1] : NULL;
}

bool find_in_exports(struct lookup *lookup)
{
    struct module_file *file = lookup->file;
    if (!file->exports_listed)
        list_exports(&lookup->report->arena, file);
    const pe_export *export = nearest_export(&file->exports, lookup->rva);
    if (!export || pe_section_at(&file->image, export->rva) != pe_section_at(&file->image, lookup->rva))
        return false;
    lookup_add(lookup, export->name, NULL, 0)->is_guess =
        judge_function(lookup, export->rva) != FUNCTION_HOLDS_IT;
    return true;
}
