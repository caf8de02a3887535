/* Replaces the addresses in the import table of a loaded module. The caller holds the loader (see watch.h),
 * so that nobody else is changing the protection of the same page. Other threads may be calling through a
 * slot. */
#pragma once

#include "pe/imports.h"

/* What to put in a slot that holds `address`, or NULL to leave it. `name` is NULL when it is not known. */
typedef const void *import_chooser(const void *address, const char *name, void *context);

/* Offers every slot of the module to `choose`, delay-load slots too. A slot that cannot be written is left.
 */
void imports_replace(const pe_image *module, import_chooser *choose, void *context);
