/* An ordinary malloc, served by crtheap because its import library is linked. */
#include <crtheap.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    void *block = malloc(100);
    if (!block)
        return EXIT_FAILURE;
    printf("%u bytes from %s\n", (unsigned)_msize(block), crtheap_owns(block) ? "crtheap" : "the runtime");
    free(block);
    return EXIT_SUCCESS;
}
