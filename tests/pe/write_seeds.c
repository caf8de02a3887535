/* Writes the fuzzer's seeds into the current folder. */
#include <stdio.h>

#include "sample.h"

static bool write_seed(const char *name, bool is_64)
{
    static struct sample sample;
    make_sample(&sample, is_64);
    FILE *file = fopen(name, "wb");
    if (!file)
        return false;
    bool written = fwrite(sample.bytes, sizeof sample.bytes, 1, file) == 1;
    return fclose(file) == 0 && written;
}

int main(void)
{
    return !(write_seed("pe32", false) && write_seed("pe32+", true));
}
