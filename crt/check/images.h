/* Every module that the process has ever loaded, so that a stack outlives the DLLs it runs through.
 * One thread at a time adds and removes (it holds the loader's lock); any thread may look up. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "check/findings.h"

/* This many bytes can be read before any address in an image's code. */
enum { IMAGE_LOOK_BACK = 7 };

/* Only the atomic fields change once an image can be found. */
struct image {
    uintptr_t code_start; /* the first run of executable sections */
    uintptr_t code_end;
    uintptr_t slots_start; /* readable, and holds the import table if no more */
    uintptr_t slots_end;
    atomic_bool loaded;
    atomic_bool written;           /* to the findings stream */
    struct findings_module record; /* ready to write, with the path after it */
};

/* Changes whenever an address may have come to mean another image. */
extern _Atomic uint32_t images_generation;

/* A module that is already known at this address, under this path, gets its old record. */
void images_add(const void *base, const wchar_t *path);
void images_remove(const void *base);

/* The loaded image that holds an address, or NULL. */
struct image *images_find(uintptr_t address);

/* Ids count from 1, and fit 16 bits. NULL for 0 and past the last. */
struct image *images_at(uint32_t id);

static inline const char *image_path(const struct image *image, size_t *length)
{
    *length = image->record.header.size - sizeof image->record;
    return (const char *)(&image->record + 1);
}
