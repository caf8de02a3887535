/* Builds and frees binary trees. It knows nothing of crtheap. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEPTH = 14, TREES = 100 };

struct node {
    struct node *left, *right;
};

static struct node *grow(int depth)
{
    struct node *node = malloc(sizeof *node);
    if (!node)
        abort();
    node->left = depth > 0 ? grow(depth - 1) : NULL;
    node->right = depth > 0 ? grow(depth - 1) : NULL;
    return node;
}

/* Returns how many nodes it freed. */
static long fell(struct node *node)
{
    if (!node)
        return 0;
    long count = 1 + fell(node->left) + fell(node->right);
    free(node);
    return count;
}

int main(void)
{
    clock_t start = clock();
    long nodes = 0;
    for (int i = 0; i < TREES; i++)
        nodes += fell(grow(DEPTH));
    printf("%ld nodes in %.3f s\n", nodes, (double)(clock() - start) / CLOCKS_PER_SEC);
    return EXIT_SUCCESS;
}
