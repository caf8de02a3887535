#include "check/images.h"

#include <string.h>

#include "check/arena.h"
#include "check/wide.h"
#include "os/os.h"
#include "pe/image.h"

enum { MAX_IMAGES = UINT16_MAX, HINTS = 1 << 16 };

_Atomic uint32_t images_generation;

static uint32_t records[MAX_IMAGES + 1]; /* arena ids, published by `count` */
static _Atomic uint32_t count;

/* The image last loaded in each granule. The table covers a 32-bit address space, and wraps in a larger. */
static _Atomic uint16_t hints[HINTS];

struct image *images_at(uint32_t id)
{
    return id != 0 && id <= load_acquire(&count) ? arena_at(records[id]) : NULL;
}

static bool holds(struct image *image, uintptr_t address)
{
    return address - (uintptr_t)image->record.base < image->record.image_size && load_acquire(&image->loaded);
}

struct image *images_find(uintptr_t address)
{
    struct image *image = images_at(load_relaxed(&hints[address / OS_GRANULE % HINTS]));
    if (image == NULL || holds(image, address))
        return image;
    if (UINTPTR_MAX / OS_GRANULE < HINTS)
        return NULL;
    for (uint32_t id = 1; (image = images_at(id)) != NULL; id++)
        if (holds(image, address))
            break;
    return image;
}

/* Sections that are aligned to more than a page, as in Windows' 32-bit DLLs, have unreadable gaps between
 * them. */
static bool has_gaps(const pe_image *pe)
{
    return pe->optional->section_alignment > OS_PAGE;
}

static void find_slots(struct image *image, const pe_image *pe)
{
    pe_directory slots =
        has_gaps(pe) ? pe_get_directory(pe, PE_DIRECTORY_IAT) : (pe_directory){0, pe->optional->image_size};
    image->slots_start = (uintptr_t)pe->bytes + slots.rva;
    image->slots_end = image->slots_start + slots.size;
}

static void find_code(struct image *image, const pe_image *pe)
{
    for (const pe_section *section = pe->sections; section < pe->sections + pe->section_count; section++) {
        uintptr_t start = (uintptr_t)pe->bytes + section->rva;
        if (section->characteristics & PE_SECTION_EXECUTE) {
            image->code_start = image->code_start != 0 ? image->code_start : start;
            image->code_end = start + pe_section_extent(section);
            if (has_gaps(pe)) {
                image->code_start += IMAGE_LOOK_BACK;
                return;
            }
        } else if (image->code_start != 0) {
            return;
        }
    }
}

/* The result lasts until the next call. */
static const struct findings_module *describe(const pe_image *pe, const wchar_t *path)
{
    enum { LONGEST_PATH = 32767, MOST_BYTES_PER_UNIT = 3 };
    static struct {
        struct findings_module module;
        char path[LONGEST_PATH * MOST_BYTES_PER_UNIT];
    } record;
    size_t size = sizeof record.module + wide_to_utf8(path, record.path, sizeof record.path);
    record.module = (struct findings_module){.header = {.type = FINDINGS_MODULE, .size = (uint32_t)size},
                                             .image_size = pe->optional->image_size,
                                             .time_stamp = pe->file->timestamp,
                                             .checksum = pe->optional->checksum,
                                             .base = (uintptr_t)pe->bytes};
    return &record.module;
}

static bool same_but_for_id(const struct findings_module *a, const struct findings_module *b)
{
    return a->base == b->base && a->header.size == b->header.size &&
           memcmp(&a->image_size, &b->image_size,
                  a->header.size - offsetof(struct findings_module, image_size)) == 0;
}

static struct image *find_or_create(const pe_image *pe, const wchar_t *path)
{
    const struct findings_module *record = describe(pe, path);
    uint32_t id = 1;
    for (struct image *known; (known = images_at(id)) != NULL; id++)
        if (same_but_for_id(&known->record, record))
            return known;

    uint32_t memory =
        id <= MAX_IMAGES ? arena_alloc(offsetof(struct image, record) + record->header.size) : 0;
    if (memory == 0)
        return NULL;
    struct image *image = arena_at(memory);
    memcpy((char *)image + offsetof(struct image, record), record, record->header.size);
    image->record.id = id;
    find_code(image, pe);
    find_slots(image, pe);
    records[id] = memory;
    store_release(&count, id);
    return image;
}

void images_add(const void *base, const wchar_t *path)
{
    pe_image pe;
    struct image *image = pe_open_module(&pe, base) == PE_OK ? find_or_create(&pe, path) : NULL;
    if (image == NULL || load_relaxed(&image->loaded))
        return;
    for (size_t offset = 0; offset < image->record.image_size; offset += OS_GRANULE)
        store_relaxed(&hints[((uintptr_t)base + offset) / OS_GRANULE % HINTS], (uint16_t)image->record.id);
    store_release(&image->loaded, true);
    atomic_fetch_add(&images_generation, 1);
}

void images_remove(const void *base)
{
    struct image *image = images_find((uintptr_t)base);
    if (image != NULL) {
        store_release(&image->loaded, false);
        atomic_fetch_add(&images_generation, 1);
    }
}
