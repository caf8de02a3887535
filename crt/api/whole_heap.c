/* The functions that look at the heap as a whole: Microsoft's, and those of crtheap.h. */
#include "api/exports.h"

#include "api/blocks.h"
#include "api/host.h"
#include "api/walk.h"
#include "heap/heap.h"

#include <crtheap.h>

#define QUOTED(number) #number
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

int crt_heapwalk(struct crt_heap_info *info)
{
    if (info == NULL) {
        host_invalid_parameter(CALLER());
        return CRT_HEAP_BAD_POINTER;
    }
    struct block_entry entry = {.start = info->entry};
    enum walk_step step = walk_next(&entry);
    if (step != WALK_FOUND)
        return step == WALK_END ? CRT_HEAP_END : CRT_HEAP_BAD_NODE;
    *info = (struct crt_heap_info){entry.start, entry.size, CRT_USED_ENTRY};
    return CRT_HEAP_OK;
}

int crt_heapchk(void)
{
    return blocks_validate() ? CRT_HEAP_OK : CRT_HEAP_BAD_NODE;
}

int crt_heapmin(void)
{
    blocks_trim();
    return 0;
}

intptr_t crt_get_heap_handle(void)
{
    return (intptr_t)host_process_heap();
}

int crtheap_owns(const void *address)
{
    return blocks_owns(address);
}

const char *crtheap_version(void)
{
    return DOTTED(CRTHEAP_VERSION_MAJOR, CRTHEAP_VERSION_MINOR, CRTHEAP_VERSION_PATCH);
}

void crtheap_get_stats(struct crtheap_stats *stats)
{
    struct heap_totals totals = heap_totals();
    *stats = (struct crtheap_stats){
        .live_blocks = totals.live_blocks,
        .live_bytes = totals.live_bytes,
        .committed_bytes = totals.committed_bytes,
        .peak_committed_bytes = totals.peak_committed_bytes,
    };
}
