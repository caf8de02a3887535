/* Blocks that lie against a page which cannot be touched, and that become such pages once they are freed. */
#pragma once

#include "debug/observer.h"
#include "options/options.h"

void guard_pages_start(enum guard_pages_mode mode);

/* These two are members of struct debug_observer. */
bool guard_pages_place(size_t size, size_t alignment, size_t offset, struct debug_placement *placement);
bool guard_pages_is_hidden(const void *memory);

/* Makes a freed block untouchable, its record included. Returns the bytes that it takes. */
size_t guard_pages_hide(struct debug_block *block);

/* Makes a hidden block ordinary memory again, for the engine to take back. */
bool guard_pages_retire(struct debug_block *block);

/* Makes the guarded block that holds any address readable, and returns it; or NULL. */
struct debug_block *guard_pages_reveal(const void *address);

/* Makes a block that is not hidden wholly readable, for the last look at it. Under Wine, a thread killed
 * inside VirtualProtect can leave pages that VirtualQuery calls readable and that are not. */
void guard_pages_settle(struct heap_block memory);

/* How many blocks had to go without a guard page. */
uint32_t guard_pages_refusals(void);
