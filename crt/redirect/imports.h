/* Replaces the addresses in the import table of a loaded module. The caller holds the loader (see watch.h),
 * so that nobody else is changing the protection of the same page. Other threads may be calling through a
 * slot. */
#pragma once

#include <stdbool.h>

#include "pe/imports.h"

/* What to put in a slot that holds `address`, or NULL to leave it. `name` is NULL when it is not known. */
typedef const void *import_chooser(const void *address, const char *name, void *context);

/* lld can leave an x64 table aligned to 4 bytes, and a slot that then straddles two cache lines cannot be
 * replaced in one step. Such slots are left alone unless this is called, before the program's threads start.
 */
void imports_write_split_slots(void);

/* Stores one address, and leaves the page protected as it was. */
bool import_write(void **slot, const void *value);

/* Offers every slot of the module to `choose`, delay-load slots too. A slot that cannot be written is left.
 */
void imports_replace(const pe_image *module, import_chooser *choose, void *context);
