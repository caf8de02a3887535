/* Greets each argument, and leaks when one is an option. */
#include <stdio.h>
#include <stdlib.h>

enum { LINE_SIZE = 80 };

static void greet(const char *name)
{
    char *line = malloc(LINE_SIZE);
    if (!line || name[0] == '-')
        return; /* NOLINT(clang-analyzer-unix.Malloc): the leak to be found */
    snprintf(line, LINE_SIZE, "Hello, %s", name);
    puts(line);
    free(line);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        greet(argv[i]);
    return EXIT_SUCCESS;
}
