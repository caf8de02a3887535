#include "pe/imports.h"

#include <string.h>

/* A sound table reads no byte twice, apart from a few shared names. */
enum { BUDGET_SLACK = 65536 };

void pe_walk_imports(pe_import_walk *walk, const pe_image *image, pe_import_kind kind)
{
    pe_directory_index index = kind == PE_IMPORTS_STATIC ? PE_DIRECTORY_IMPORT : PE_DIRECTORY_DELAY_IMPORT;
    *walk = (pe_import_walk){
        .image = image,
        .kind = kind,
        .next_descriptor = pe_get_directory(image, index).rva,
        .budget = image->size + BUDGET_SLACK,
    };
}

static bool end_damaged(pe_import_walk *walk)
{
    walk->damaged = true;
    walk->next_descriptor = 0;
    walk->next_slot = 0;
    return false;
}

/* Reads the descriptor of either kind as a static one, and steps past it. */
static bool read_descriptor(pe_import_walk *walk, pe_import_descriptor *descriptor)
{
    size_t size = walk->kind == PE_IMPORTS_STATIC ? sizeof *descriptor : sizeof(pe_delay_descriptor);
    const void *record = pe_records(walk->image, walk->next_descriptor, 1, size);
    if (record == NULL)
        return false;
    walk->next_descriptor += (uint32_t)size;
    if (walk->kind == PE_IMPORTS_STATIC) {
        *descriptor = *(const pe_import_descriptor *)record;
        return true;
    }

    const pe_delay_descriptor *delay = record;
    bool holds_addresses = delay->dll_rva != 0 && (delay->attributes & PE_DELAY_USES_RVAS) == 0;
    walk->address_bias = holds_addresses ? (uint32_t)pe_preferred_base(walk->image) : 0;
    *descriptor = (pe_import_descriptor){
        .names_rva = delay->names_rva - walk->address_bias,
        .dll_rva = delay->dll_rva - walk->address_bias,
        .slots_rva = delay->slots_rva - walk->address_bias,
    };
    return true;
}

bool pe_next_dll(pe_import_walk *walk)
{
    pe_import_descriptor descriptor;
    walk->next_slot = 0;
    if (walk->next_descriptor == 0)
        return false;
    if (!read_descriptor(walk, &descriptor))
        return end_damaged(walk);
    if (descriptor.dll_rva == 0 || descriptor.slots_rva == 0) {
        walk->next_descriptor = 0;
        return false;
    }

    walk->dll = pe_string(walk->image, descriptor.dll_rva, PE_MAX_DLL_NAME, NULL);
    if (walk->dll == NULL || ++walk->dll_count > PE_MAX_IMPORTED_DLLS)
        return end_damaged(walk);
    bool slots_hold_names = descriptor.names_rva == 0 && walk->image->layout == PE_LAYOUT_FILE;
    walk->next_name = slots_hold_names ? descriptor.slots_rva : descriptor.names_rva;
    walk->next_slot = descriptor.slots_rva;
    return true;
}

static bool read_entry(const pe_image *image, uint32_t rva, uint64_t *entry)
{
    const void *record = pe_records(image, rva, 1, pe_pointer_size(image));
    if (record == NULL)
        return false;
    *entry = image->is_64 ? ((const pe_u64 *)record)->value : ((const pe_u32 *)record)->value;
    return true;
}

static bool decode_name(pe_import_walk *walk, uint64_t entry)
{
    bool by_ordinal = walk->image->is_64 ? entry > INT64_MAX : entry > INT32_MAX;
    if (by_ordinal) {
        walk->ordinal = (uint16_t)entry;
        return true;
    }
    size_t length = 0;
    uint32_t hint_rva = (uint32_t)entry - walk->address_bias;
    walk->name = pe_string(walk->image, hint_rva + (uint32_t)sizeof(pe_u16), walk->budget, &length);
    walk->budget -= length;
    return walk->name != NULL;
}

bool pe_next_symbol(pe_import_walk *walk)
{
    if (walk->next_slot == 0)
        return false;
    uint32_t step = pe_pointer_size(walk->image);
    bool has_names = walk->next_name != 0;
    uint64_t entry;
    if (walk->budget < step ||
        !read_entry(walk->image, has_names ? walk->next_name : walk->next_slot, &entry))
        return end_damaged(walk);
    walk->budget -= step;
    if (entry == 0) {
        walk->next_slot = 0;
        return false;
    }

    uint64_t slot;
    walk->name = NULL;
    walk->ordinal = 0;
    if (!read_entry(walk->image, walk->next_slot, &slot) || (has_names && !decode_name(walk, entry)))
        return end_damaged(walk);
    walk->is_bound = has_names && slot != entry;
    walk->slot_rva = walk->next_slot;
    walk->next_slot += step;
    walk->next_name += has_names ? step : 0;
    return true;
}

bool pe_seek_symbol(pe_import_walk *walk, const char *name)
{
    do {
        while (pe_next_symbol(walk)) {
            if (walk->name != NULL && strcmp(walk->name, name) == 0)
                return true;
        }
    } while (pe_next_dll(walk));
    return false;
}

bool pe_imports_symbol(const pe_image *image, const char *name)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, PE_IMPORTS_STATIC);
    return pe_seek_symbol(&walk, name);
}

bool pe_imports_are_sound(const pe_image *image)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, image, PE_IMPORTS_STATIC);
    while (pe_next_symbol(&walk) || pe_next_dll(&walk))
        continue;
    return !walk.damaged;
}
