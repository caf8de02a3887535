#include "api/fake_host.h"

#include "api/fast.h"
#include "api/fault.h"
#include "api/host.h"
#include "api/new_handler.h"
#include "support/test.h"

#include <stdlib.h>

enum { MAX_BLOCKS = 256, DIRT = 0xEE };

struct host_heap {
    struct heap_block blocks[MAX_BLOCKS];
};

struct fake_host host;
static struct host_heap only_heap;

int fake_host_reset(void **state)
{
    (void)state;
    host = (struct fake_host){.live_blocks = host.live_blocks};
    crt_set_new_handler(NULL);
    crt_set_new_mode(0);
    fault_tolerate();
    store_relaxed(&aligned_blocks_are_shared, false);
    return 0;
}

static struct heap_block *entry_of(const void *start)
{
    for (size_t i = 0; i < MAX_BLOCKS; i++)
        if (only_heap.blocks[i].start == start)
            return &only_heap.blocks[i];
    return NULL;
}

static struct heap_block *live_entry(const struct host_heap *heap, const void *start)
{
    assert_ptr_equal(heap, &only_heap);
    assert_non_null(start);
    assert_non_null(entry_of(start));
    return entry_of(start);
}

void *fake_host_malloc(size_t size)
{
    struct heap_block *entry = entry_of(NULL);
    *entry = (struct heap_block){malloc(size), size};
    host.live_blocks++;
    return memset(entry->start, DIRT, size);
}

size_t fake_host_padding(size_t alignment, size_t offset)
{
    const size_t pointer = sizeof(void *);
    return max_size(alignment, pointer) + pointer + (host.is_wine ? 0 : (0 - offset) % pointer - 1);
}

static void **slot_below(void *block)
{
    return (void **)align_down((uintptr_t)block - sizeof(void *), sizeof(void *));
}

void *fake_host_aligned_malloc(void *(*allocate)(size_t), size_t size, size_t alignment, size_t offset)
{
    size_t padding = fake_host_padding(alignment, offset);
    char *base = allocate(size + padding);
    char *block = base + padding - ((uintptr_t)base + padding + offset) % max_size(alignment, sizeof(void *));
    *slot_below(block) = base;
    return block;
}

void *fake_host_aligned_base(void *block)
{
    return *slot_below(block);
}

void host_set_errno(int value, const void *caller)
{
    assert_non_null(caller);
    host.error = value;
}

void host_invalid_parameter(const void *caller)
{
    host_set_errno(HOST_EINVAL, caller);
    host.invalid_calls++;
}

bool host_call_new_handler(size_t size, const void *caller)
{
    assert_non_null(caller);
    return host.new_handler != NULL && host.new_handler(size) != 0;
}

void *host_process_heap(void)
{
    return &only_heap;
}

const struct host_heap *host_heap_of(const void *block)
{
    return entry_of(block) != NULL ? &only_heap : NULL;
}

size_t host_heap_size(const struct host_heap *heap, const void *block)
{
    return live_entry(heap, block)->size;
}

void host_heap_free(const struct host_heap *heap, void *block)
{
    *live_entry(heap, block) = (struct heap_block){0};
    free(block);
    host.live_blocks--;
}

/* Moves whenever it may, and in place only shrinks. */
void *host_heap_resize(const struct host_heap *heap, void *block, size_t size, bool in_place)
{
    struct heap_block *entry = live_entry(heap, block);
    if (host.refuses_resizing || (in_place && size > entry->size))
        return NULL;
    if (in_place) {
        entry->size = size;
        return block;
    }
    void *moved = memcpy(fake_host_malloc(size), block, min_size(size, entry->size));
    host_heap_free(heap, block);
    return moved;
}

void *host_read_pointer(void *const *address)
{
    for (size_t i = 0; i < MAX_BLOCKS; i++)
        if ((uintptr_t)address - (uintptr_t)only_heap.blocks[i].start < only_heap.blocks[i].size)
            return *address;
    return NULL;
}

bool host_is_wine_runtime(const struct host_heap *heap)
{
    (void)heap;
    return host.is_wine;
}

void __wrap_os_write_error(const char *bytes, size_t length)
{
    assert_in_range(length, 1, sizeof host.printed - 1);
    memcpy(host.printed, bytes, length);
    host.printed[length] = '\0';
}
