/* Linked structures, whose speed also depends on where the heap puts their nodes. */
#include "common/memory.h"
#include "workloads/blocks.h"
#include "workloads/workload.h"

enum { TREE_DEPTH = 16, TREE_NODES = (1 << (TREE_DEPTH + 1)) - 1 };
enum { AGEING_BLOCKS = 400000, SURVIVOR_SHARE = 4, LIST_NODES = 200000, LIST_WALKS = 2 };

struct tree {
    struct tree *left, *right;
    uint32_t depth;
};

struct forest {
    struct tree **trees;
    size_t count;
};

static struct tree *build_tree(uint32_t depth)
{
    struct tree *node = allocated(heap.malloc(sizeof *node), sizeof *node);
    node->depth = depth;
    node->left = depth ? build_tree(depth - 1) : NULL;
    node->right = depth ? build_tree(depth - 1) : NULL;
    return node;
}

static void free_tree(struct tree *node, uint32_t depth)
{
    if (unlikely(node->depth != depth))
        fail_check(node);
    if (depth) {
        free_tree(node->left, depth - 1);
        free_tree(node->right, depth - 1);
    }
    heap.free(node);
}

static void *prepare_forest(const struct job *job)
{
    struct forest *forest = allocate_table(1, sizeof *forest);
    forest->count = job->scale;
    forest->trees = allocate_table(forest->count, sizeof(struct tree *));
    return forest;
}

static size_t build_and_free_forest(void *state)
{
    struct forest *forest = state;
    for (size_t i = 0; i < forest->count; i++)
        forest->trees[i] = build_tree(TREE_DEPTH);
    for (size_t i = 0; i < forest->count; i++)
        free_tree(forest->trees[i], TREE_DEPTH);
    return forest->count * TREE_NODES;
}

struct link {
    struct link *next;
    uint32_t position;
};

struct aged_list {
    struct pool *survivors; /* also gives the nodes their sizes */
    uint32_t length;
};

/* Fills the heap, then frees most of it in random order. */
static void *prepare_aged_heap(const struct job *job)
{
    static const struct size_range sizes = {16, 96, false};
    struct pool *pool = fill_pool(new_pool(AGEING_BLOCKS * job->scale, sizes, 0), make_block);
    for (uint32_t live = pool->count; live > pool->count / SURVIVOR_SHARE; live--) {
        uint32_t i = pick_below(next_random(&pool->random), live);
        heap.free(pool->blocks[i]);
        pool->blocks[i] = pool->blocks[live - 1];
    }
    struct aged_list *list = allocate_table(1, sizeof *list);
    *list = (struct aged_list){pool, (uint32_t)(LIST_NODES * job->scale)};
    return list;
}

static struct link *build_list(const struct aged_list *list)
{
    struct pool *pool = list->survivors;
    struct link *head = NULL;
    struct link **tail = &head;
    for (uint32_t position = 0; position < list->length; position++) {
        uint32_t size = pick_size(&pool->sizes, next_random(&pool->random));
        struct link *node = allocated(heap.malloc(size), size);
        *node = (struct link){NULL, position};
        *tail = node;
        tail = &node->next;
    }
    return head;
}

static void walk_list(const volatile struct link *node)
{
    for (uint32_t position = 0; node; node = node->next)
        if (unlikely(node->position != position++))
            fail_check((const void *)node);
}

static size_t build_walk_and_free_list(void *state)
{
    const struct aged_list *list = state;
    struct link *node = build_list(list);
    for (int walk = 0; walk < LIST_WALKS; walk++)
        walk_list(node);
    while (node) {
        struct link *next = node->next;
        heap.free(node);
        node = next;
    }
    return list->length;
}

const struct workload trees_workload = {
    .name = "trees",
    .title = "build and free trees",
    .prepare = prepare_forest,
    .batch = build_and_free_forest,
    .warm_batches = 3,
};

const struct workload aged_list_workload = {
    .name = "aged-list",
    .title = "build and walk a list in an aged heap",
    .prepare = prepare_aged_heap,
    .batch = build_walk_and_free_list,
    .warm_batches = 1,
    .timed_batches = 2,
};
