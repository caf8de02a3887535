/* Each export by itself. A row makes a group of blocks, may apply one more call to each, and frees them. */
#include "common/memory.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

#include <crtheap.h>
#include <stdlib.h>

enum { GROUP = 64, GROUPS_PER_BATCH = 32 };

/* The arguments. The address of std::nothrow is never followed, so any value serves. */
enum { SIZE = 64, GROWN = 200, SHRUNK = 60, ALIGN = 64, OFFSET = 8, NOTHROW = 1, NORMAL_BLOCK = 1 };

/* Under cdecl a function ignores arguments beyond its own, so one type serves for every export. */
enum { ARGUMENTS = 4 };
typedef void *maker(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
typedef void *user(void *block, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

struct call {
    const char *export;
    uintptr_t arguments[ARGUMENTS]; /* after the block, if it takes one */
};

struct row {
    struct call make; /* with no export, this program's own runtime makes the blocks */
    struct call use;
    struct call release;
    bool use_returns_block;
};

struct bound_row {
    struct row row;
    maker *make;
    user *use, *release;
};

static void *prepare_row(const struct job *job)
{
    struct bound_row *bound = allocate_table(1, sizeof *bound);
    const struct row *row = job->parameters;
    bound->row = *row;
    if (!row->make.export)
        require_export("crtheap_owns"); /* no other heap takes foreign blocks */
    bound->make = row->make.export ? require_export(row->make.export) : (void *)malloc;
    bound->use = row->use.export ? require_export(row->use.export) : NULL;
    bound->release = row->release.export ? require_export(row->release.export) : NULL;
    return bound;
}

ALWAYS_INLINE void *call_maker(maker *function, const struct call *call)
{
    return function(call->arguments[0], call->arguments[1], call->arguments[2], call->arguments[3]);
}

ALWAYS_INLINE void *call_user(user *function, const struct call *call, void *block)
{
    return function(block, call->arguments[0], call->arguments[1], call->arguments[2], call->arguments[3]);
}

static void run_group(const struct bound_row *bound)
{
    const struct row *row = &bound->row;
    void *blocks[GROUP];
    for (uint32_t i = 0; i < GROUP; i++)
        blocks[i] = stamp(call_maker(bound->make, &row->make), SHRUNK, i);
    for (uint32_t i = 0; bound->use && i < GROUP; i++) {
        void *result = call_user(bound->use, &row->use, blocks[i]);
        if (row->use_returns_block)
            blocks[i] = allocated(result, GROWN);
    }
    for (uint32_t i = 0; i < GROUP; i++) {
        verify(blocks[i], i);
        call_user(bound->release, &row->release, blocks[i]);
    }
}

static size_t run_groups(void *bound)
{
    for (int group = 0; group < GROUPS_PER_BATCH; group++)
        run_group(bound);
    return (size_t)GROUP * GROUPS_PER_BATCH;
}

static size_t repeat_call(void *state)
{
    const struct bound_row *bound = state;
    for (int i = 0; i < GROUP * GROUPS_PER_BATCH; i++)
        call_maker(bound->make, &bound->row.make);
    return (size_t)GROUP * GROUPS_PER_BATCH;
}

static size_t copy_and_destroy_messages(void *state)
{
    struct exception_data {
        const char *what;
        bool owns_what;
    };
    const struct bound_row *bound = state;
    const struct exception_data original = {"a message of ordinary length", true};
    for (int i = 0; i < GROUP * GROUPS_PER_BATCH; i++) {
        struct exception_data copy = {0};
        bound->make((uintptr_t)&original, (uintptr_t)&copy, 0, 0);
        if (!copy.what || copy.what[0] != original.what[0])
            fail_check(copy.what);
        call_user(bound->release, &bound->row.release, &copy);
    }
    return (size_t)GROUP * GROUPS_PER_BATCH;
}

static struct crtheap_stats statistics;

/* clang-format off */
#define ROW_RUN_BY(function, id, text, ...) \
    &(const struct workload){.name = "call-" id, .title = (text), .parameters = &(const struct row){__VA_ARGS__}, \
                             .prepare = prepare_row, .batch = (function), .warm_batches = 1}
#define ROW(id, text, ...) ROW_RUN_BY(run_groups, id, text, __VA_ARGS__)
#define ALONE(export, text) ROW_RUN_BY(repeat_call, text, "`" text "`", .make = {export, {0}})
#define PLAIN(export) ALONE(export, export)

#define PAIR(maker, freer, ...) \
    ROW(maker, "`" maker "`, `" freer "`", .make = {maker, {__VA_ARGS__}}, .release = {freer, {NORMAL_BLOCK}})
#define BETWEEN(maker, freer, returns_block, export, ...) \
    ROW(export, "`" maker "`, `" export "`, `" freer "`", .make = {maker, {SIZE, ALIGN, OFFSET}}, \
        .use = {export, {__VA_ARGS__}}, .release = {freer, {0}}, .use_returns_block = (returns_block))
#define RESIZE(...) BETWEEN("malloc", "free", true, __VA_ARGS__)
#define QUERY(...) BETWEEN("malloc", "free", false, __VA_ARGS__)
#define ALIGNED(...) BETWEEN("_aligned_malloc", "_aligned_free", __VA_ARGS__)
#define OFFSET_ALIGNED(...) BETWEEN("_aligned_offset_malloc", "_aligned_free", true, __VA_ARGS__)

/* The parts of the operators' decorated names. */
#define POINTER DECORATED("PEAX", "PAX")
#define SIZED DECORATED("_K", "I")
#define TYPE_FILE_AND_LINE DECORATED("HPEBDH", "HPBDH")
#define ALIGNMENT "W4align_val_t@std@@"
#define TAG DECORATED("AEB", "AB") "Unothrow_t@std@@"
#define TAG_AFTER_ALIGNMENT DECORATED("AEB", "AB") "Unothrow_t@1@"

#define OPERATOR(id, text, new_code, delete_code, new_tail, delete_tail, ...) \
    ROW(id, text, .make = {"??" new_code "@YA" POINTER SIZED new_tail "@Z", {SIZE, ALIGN, NOTHROW}}, \
        .release = {"??" delete_code "@YAX" POINTER delete_tail "@Z", {__VA_ARGS__}})
#define OPERATORS(id, form, ...) \
    OPERATOR("new" id, "`new`, `delete`" form, "2", "3", __VA_ARGS__), \
    OPERATOR("new-array" id, "`new[]`, `delete[]`" form, "_U", "_V", __VA_ARGS__)

static const struct workload *const items[] = {
    PAIR("malloc", "free", SIZE),
    PAIR("calloc", "free", 1, SIZE),
    PAIR("_malloc_base", "_free_base", SIZE),
    PAIR("_calloc_base", "_free_base", 1, SIZE),
    PAIR("_nh_malloc", "free", SIZE, 1),
    RESIZE("realloc", GROWN),
    RESIZE("_realloc_base", GROWN),
    RESIZE("_recalloc", 1, GROWN),
    QUERY("_expand", SHRUNK),
    QUERY("_msize", 0),
    QUERY("crtheap_owns", 0),
    PAIR("_aligned_malloc", "_aligned_free", SIZE, ALIGN),
    PAIR("_aligned_offset_malloc", "_aligned_free", SIZE, ALIGN, OFFSET),
    ALIGNED(true, "_aligned_realloc", GROWN, ALIGN),
    ALIGNED(true, "_aligned_recalloc", 1, GROWN, ALIGN),
    ALIGNED(false, "_aligned_msize", ALIGN, 0),
    OFFSET_ALIGNED("_aligned_offset_realloc", GROWN, ALIGN, OFFSET),
    OFFSET_ALIGNED("_aligned_offset_recalloc", 1, GROWN, ALIGN, OFFSET),
    OPERATORS("", "", "", "", 0),
    OPERATORS("-sized", ", sized", "", SIZED, SIZE),
    OPERATORS("-nothrow", ", nothrow", TAG, TAG, NOTHROW),
    OPERATORS("-aligned", ", aligned", ALIGNMENT, ALIGNMENT, ALIGN),
    OPERATORS("-aligned-sized", ", aligned and sized", ALIGNMENT, SIZED ALIGNMENT, SIZE, ALIGN),
    OPERATORS("-aligned-nothrow", ", aligned and nothrow", ALIGNMENT TAG_AFTER_ALIGNMENT,
              ALIGNMENT TAG_AFTER_ALIGNMENT, ALIGN, NOTHROW),
    ROW("foreign", "`free` of a block from the runtime, with its `malloc`", .make = {NULL, {SIZE}}, .release = {"free", {0}}),
    ROW_RUN_BY(copy_and_destroy_messages, "__std_exception_copy", "`__std_exception_copy`, `__std_exception_destroy`",
               .make = {"__std_exception_copy", {0}}, .release = {"__std_exception_destroy", {0}}),
    PLAIN("_callnewh"),
    PLAIN("_set_new_handler"),
    PLAIN("_query_new_handler"),
    PLAIN("_set_new_mode"),
    PLAIN("_query_new_mode"),
    ALONE("?set_new_handler@std@@YAP6AXXZP6AXXZ@Z", "std::set_new_handler"),
    ALONE("?get_new_handler@std@@YAP6AXXZXZ", "std::get_new_handler"),
    PLAIN("_get_heap_handle"),
    PLAIN("_heapmin"),
    PLAIN("crtheap_version"),
    ROW_RUN_BY(repeat_call, "crtheap_get_stats", "`crtheap_get_stats`",
               .make = {"crtheap_get_stats", {(uintptr_t)&statistics}}),
    PAIR("_malloc_dbg", "_free_dbg", SIZE, NORMAL_BLOCK),
    PAIR("_aligned_malloc_dbg", "_aligned_free_dbg", SIZE, ALIGN),
    RESIZE("_realloc_dbg", GROWN, NORMAL_BLOCK),
    QUERY("_expand_dbg", SHRUNK, NORMAL_BLOCK),
    QUERY("_msize_dbg", NORMAL_BLOCK),
    QUERY("_CrtIsValidHeapPointer", 0),
    ROW("new-typed", "`new`, `delete`, with type, file and line",
        .make = {"??2@YA" POINTER SIZED TYPE_FILE_AND_LINE "@Z", {SIZE, NORMAL_BLOCK}},
        .release = {"??3@YAX" POINTER TYPE_FILE_AND_LINE "@Z", {NORMAL_BLOCK}}),
};
/* clang-format on */

const struct workload_list export_workloads = {items, COUNT_OF(items)};
