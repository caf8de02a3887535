/* Any text either gives one line of error, or options that survive being written and parsed again. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "options/table.h"

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum { ROOM_FOR_NAMES = 2048 };

static char *write_options(const struct options *options, size_t input_size)
{
    size_t capacity = 2 * input_size + ROOM_FOR_NAMES;
    struct text text = {.bytes = malloc(capacity), .capacity = capacity};
    REQUIRE(options_write(options, &text));
    return text.bytes;
}

static void require_same(const struct options *first, const struct options *second)
{
    for (unsigned id = 0; id < OPTION_COUNT; id++) {
        REQUIRE(!first->given[id] == !second->given[id]);
        REQUIRE(!first->given[id] || id == OPTION_SUPPRESSIONS ||
                strcmp(first->given[id], second->given[id]) == 0);
    }
    REQUIRE(first->check == second->check && first->suppression_count == second->suppression_count);
    for (unsigned i = 0; i < first->suppression_count; i++)
        REQUIRE(strcmp(first->suppressions[i], second->suppressions[i]) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char line[OPTIONS_ERROR_CAPACITY];
    struct text error = TEXT_IN(line);
    struct options first;
    struct options second;
    options_init(&first);
    options_init(&second);
    char *text = memcpy(calloc(size + 1, 1), bytes, size);
    if (options_parse(&first, text, &error)) {
        char *written = write_options(&first, size);
        REQUIRE(options_parse(&second, written, &error) && error.length == 0);
        require_same(&first, &second);
        free(written);
    } else {
        REQUIRE(error.length > 0 && error.length + 1 < error.capacity && !strpbrk(line, "\r\n"));
    }
    free(text);
    return 0;
}
