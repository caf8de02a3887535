/* Reads any bytes as a file and as a mapped image, and checks that whatever can be patched reads back. */
#include <stdlib.h>
#include <string.h>

#include "pe/exports.h"
#include "pe/imports.h"
#include "pe/patch.h"

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

static void require_inside(const pe_image *image, const char *string)
{
    REQUIRE(!string || (size_t)((const uint8_t *)string - image->bytes) + strlen(string) < image->size);
}

static void read_imports(const pe_image *image, pe_import_kind kind)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, kind);
    while (pe_next_dll(&walk)) {
        require_inside(image, walk.dll);
        while (pe_next_symbol(&walk)) {
            require_inside(image, walk.name);
            REQUIRE(pe_records(image, walk.slot_rva, 1, pe_pointer_size(image)));
        }
    }
}

static void read_everything(const pe_image *image)
{
    read_imports(image, PE_IMPORTS_STATIC);
    read_imports(image, PE_IMPORTS_DELAYED);
    pe_export found;
    for (uint32_t i = 0; pe_export_at(image, i, &found); i++) {
        require_inside(image, found.name);
        require_inside(image, found.forwarder);
    }
    pe_find_export(image, "code", &found);
    pe_is_il_only(image);
    require_inside(image, pe_exported_dll_name(image));
    const pe_graft_record *graft = pe_find_graft(image);
    require_inside(image, graft ? pe_graft_options(graft) : NULL);
}

static void patch_and_read_back(const pe_image *image)
{
    pe_patch patch;
    if (pe_plan_patch(&patch, image, "heap.dll", "stats") != PE_PATCH_OK)
        return;
    uint8_t *head = calloc(patch.head_size, 1);
    pe_write_patch(&patch, head);
    pe_image copy;
    REQUIRE(pe_open(&copy, head, patch.head_size, PE_LAYOUT_FILE) == PE_OK);
    REQUIRE(pe_find_graft(&copy) && strcmp(pe_graft_options(pe_find_graft(&copy)), "stats") == 0);

    pe_import_walk walk;
    pe_walk_imports(&walk, &copy, PE_IMPORTS_STATIC);
    REQUIRE(pe_seek_symbol(&walk, PE_STARTUP_SYMBOL) && walk.dll_count == 1);
    read_everything(&copy);
    free(head);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    pe_image image;
    if (pe_open(&image, bytes, size, PE_LAYOUT_MAPPED) == PE_OK)
        read_everything(&image);
    if (pe_open(&image, bytes, size, PE_LAYOUT_FILE) == PE_OK) {
        read_everything(&image);
        patch_and_read_back(&image);
    }
    return 0;
}
