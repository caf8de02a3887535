#include "redirect/tolerant.h"

#include "base/atomics.h"
#include "base/bits.h"
#include "os/os.h"

enum { HELD_BLOCKS = 16384, LOGGED_FAULTS = 100 };
#define HELD_BYTES (32 * MIB)

/* With four blocks to a bucket on average, one overflows a few times in a million. That block is freed at
 * once. */
enum { BUCKET_BITS = 12, BUCKET_WAYS = 16 };

/* A held block is in one place of `queue` and one way of its bucket. Whoever exchanges it out of the queue
 * owns it, and frees it. */
static struct places {
    _Atomic(void *) queue[HELD_BLOCKS];
    _Atomic(void *) buckets[1 << BUCKET_BITS][BUCKET_WAYS];
} *places; /* set before any import is replaced; while it is NULL, nothing is held back */

/* The counters only ever grow, and wrap around. */
static struct {
    atomic_size_t entered; /* the queue's next place */
    atomic_size_t left;    /* no block is held from before this place */
    atomic_size_t bytes;
} held;

void tolerant_start(void)
{
    fault_tolerate();
    /* Not static data, which every process would have to commit. */
    void *memory = os_reserve_lasting(align_up(sizeof *places, OS_GRANULE));
    if (memory != NULL && os_commit(memory, sizeof *places))
        places = memory;
}

void tolerant_log(enum block_action action, enum heap_verdict verdict, const void *address)
{
    static const char last_line[] = "crtheap: further faults are ignored without a message\n";
    static atomic_size_t faults;
    size_t earlier = atomic_fetch_add(&faults, 1);
    if (earlier < LOGGED_FAULTS)
        fault_report(action, verdict, address);
    else if (earlier == LOGGED_FAULTS)
        os_write_error(last_line, sizeof last_line - 1);
}

static _Atomic(void *) *bucket_of(const void *block)
{
    return places->buckets[hash_to_bits((uint32_t)((uintptr_t)block / sizeof block), BUCKET_BITS)];
}

static bool swap_in_bucket(void *block, void *from, void *to)
{
    _Atomic(void *) *ways = bucket_of(block);
    for (size_t way = 0; way < BUCKET_WAYS; way++) {
        void *expected = from;
        if (load_relaxed(&ways[way]) == from && atomic_compare_exchange_strong(&ways[way], &expected, to))
            return true;
    }
    return false;
}

static bool is_held(const void *block)
{
    if (places == NULL)
        return false;
    _Atomic(void *) *ways = bucket_of(block);
    for (size_t way = 0; way < BUCKET_WAYS; way++) {
        if (load_acquire(&ways[way]) == block)
            return true;
    }
    return false;
}

bool tolerant_is_live(const void *block)
{
    return blocks_find(block) == block && !is_held(block);
}

static bool replace_in_queue(size_t place, void *block)
{
    void *leaving = atomic_exchange(&places->queue[place % HELD_BLOCKS], block);
    if (leaving == NULL)
        return false;
    swap_in_bucket(leaving, leaving, NULL);
    /* Two threads that free one block at the same moment can both get it into the queue. */
    if (blocks_find(leaving) == leaving) {
        struct call call = call_from(CALLER(), FAMILY_ANY);
        atomic_fetch_sub(&held.bytes, blocks_size(leaving, &call));
        blocks_free(leaving, &call);
    }
    return true;
}

/* Frees the oldest blocks until the rest fit, but never the one at `newest`. */
static void enforce_byte_limit(size_t newest)
{
    size_t left = atomic_load(&held.left);
    while (atomic_load(&held.bytes) > HELD_BYTES && (ptrdiff_t)(newest - left) > 0) {
        size_t oldest = newest - min_size(newest - left, HELD_BLOCKS - 1);
        if (atomic_compare_exchange_weak(&held.left, &left, oldest + 1)) {
            replace_in_queue(oldest, NULL);
            left = oldest + 1;
        }
    }
}

static void hold(void *block, const struct call *call)
{
    size_t size = blocks_size(block, call);
    if (places == NULL || !swap_in_bucket(block, NULL, block)) {
        blocks_free(block, call);
        return;
    }
    atomic_fetch_add(&held.bytes, size);
    size_t place = atomic_fetch_add(&held.entered, 1);
    replace_in_queue(place, block);
    enforce_byte_limit(place);
}

static void log_dead_block(enum block_action action, const void *block)
{
    size_t size;
    bool was_freed = is_held(block) || heap_size(block, &size) == VERDICT_FREED;
    tolerant_log(action, was_freed ? VERDICT_FREED : VERDICT_STRAY, block);
}

void tolerant_free(void *block, const struct call *call)
{
    if (tolerant_is_live(block))
        hold(block, call);
    else
        log_dead_block(ACTION_FREE, block);
}

/* Room to grow in place, so that a buffer which grows a little at a time is not copied and held every time.
 */
static void *allocate_with_room(const struct block_request *request, const struct call *call)
{
    struct block_request roomy = *request;
    roomy.size += min_size(request->size / 2, BLOCK_MAX_SIZE - request->size);
    void *block = blocks_allocate(&roomy, call);
    if (block != NULL && blocks_expand(block, request->size, call))
        return block;
    if (block != NULL)
        blocks_free(block, call);
    return blocks_allocate(request, call);
}

void *tolerant_resize(void *block, const struct block_request *request, const struct call *call)
{
    bool is_live = tolerant_is_live(block);
    size_t old_size = blocks_find(block) == block ? blocks_size(block, call) : 0;
    if (is_live && !request->zeroed && blocks_expand(block, request->size, call))
        return block;

    void *moved = allocate_with_room(request, call);
    if (moved == NULL)
        return is_live && tolerant_release_all() ? blocks_resize(block, request, call) : NULL;
    __builtin_memcpy(moved, block, min_size(old_size, request->size));
    if (is_live)
        hold(block, call);
    else
        log_dead_block(ACTION_RESIZE, block);
    return moved;
}

bool tolerant_release_all(void)
{
    bool released = false;
    for (size_t place = 0; place < HELD_BLOCKS && atomic_load(&held.bytes) != 0; place++)
        released |= replace_in_queue(place, NULL);
    return released;
}
