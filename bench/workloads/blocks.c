#include "workloads/blocks.h"

#include "common/basics.h"
#include "common/memory.h"

#include <math.h>

void fill_size_table(struct size_table *table, struct size_range range)
{
    double smallest = range.smallest;
    double largest = range.largest;
    for (size_t i = 0; i < SIZE_CHOICES; i++) {
        double position = (double)i / (SIZE_CHOICES - 1);
        double size = range.logarithmic ? smallest * pow(largest / smallest, position)
                                        : smallest + (largest - smallest) * position;
        table->sizes[i] = (uint32_t)lround(size);
    }
}

void fail_allocation(size_t size)
{
    fail("the heap refused %zu bytes", size);
}

void fail_check(const void *block)
{
    fail("the block at %p does not hold what it should", block);
}

struct pool *new_pool(size_t count, struct size_range range, unsigned seed)
{
    struct pool *pool = allocate_table(1, sizeof *pool);
    pool->blocks = allocate_table(count, sizeof *pool->blocks);
    pool->count = (uint32_t)count;
    pool->random = seed;
    fill_size_table(&pool->sizes, range);
    return pool;
}
