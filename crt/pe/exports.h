/* Looks up the exports of an image without the loader. */
#pragma once

#include "pe/image.h"

/* A longer name counts as damaged. It is the most that MSVC emits. */
enum { PE_MAX_EXPORT_NAME = 4097 };

typedef struct {
    const char *name;
    uint32_t rva;
    const char *forwarder; /* "dll.name" when the export is another module's, and `rva` is not code */
} pe_export;

/* The name that the DLL was linked under, or NULL. */
const char *pe_exported_dll_name(const pe_image *image);

/* The named export at `index`, in name order. False past the last, and at a damaged one. */
bool pe_export_at(const pe_image *image, uint32_t index, pe_export *found);

bool pe_find_export(const pe_image *image, const char *name, pe_export *found);
