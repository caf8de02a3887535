/* The last resort: the nearest export at or below an address. */
#include "pe/exports.h"
#include "report/symbols/sources.h"

#include <stdlib.h>
#include <string.h>

struct PE_RECORD x64_function {
    uint32_t begin, end, unwind_info;
};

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

static int compare_with_function(const void *key, const void *item)
{
    uint32_t rva = *(const uint32_t *)key;
    const struct x64_function *function = item;
    return rva < function->begin ? -1 : rva >= function->end;
}

/* On x64 the unwind table says where each function lies, exported or not. */
static bool surely_holds(const pe_image *image, const pe_export *export, uint32_t rva)
{
    pe_directory directory = pe_get_directory(image, PE_DIRECTORY_EXCEPTION);
    size_t count = directory.size / sizeof(struct x64_function);
    const void *table = pe_records(image, directory.rva, count, sizeof(struct x64_function));
    if (!table || image->file->machine != PE_MACHINE_X64)
        return false;
    const struct x64_function *function =
        bsearch(&rva, table, count, sizeof(*function), compare_with_function);
    return function && function->begin == export->rva;
}

bool find_in_exports(struct lookup *lookup)
{
    struct module_file *file = lookup->file;
    if (!file->exports_listed)
        list_exports(&lookup->report->arena, file);
    const pe_export *export = nearest_export(&file->exports, lookup->rva);
    if (!export || pe_section_at(&file->image, export->rva) != pe_section_at(&file->image, lookup->rva))
        return false;
    lookup_add(lookup, export->name, NULL, 0)->is_guess = !surely_holds(&file->image, export, lookup->rva);
    return true;
}
