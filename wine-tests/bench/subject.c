/* Makes a known number of heap calls, then prints its arguments. */
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 1000 };

int main(int count, char **arguments)
{
    for (size_t i = 1; i <= ROUNDS; i++) {
        void *volatile block = calloc(1, i);
        block = realloc(block, 2 * i);
        free(block);
    }
    for (int i = 1; i < count; i++)
        puts(arguments[i]);
    return 0;
}
