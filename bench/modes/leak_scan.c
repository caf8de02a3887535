/* What `crtheap check` costs for each live block: memory while the program runs, and the scan when it ends.
 */
#include "base/attributes.h"
#include "common/basics.h"
#include "common/markdown.h"
#include "common/memory.h"
#include "common/process.h"
#include "common/statistics.h"
#include "modes/matrix.h"
#include "workloads/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { HELD_SIZE = 32, MILLION = 1000000 };

struct held {
    struct held *next, *other;
};

/* Keeps every block reachable, so that the scan must visit them all. */
static struct held *volatile newest_held;

/* Prints the commit for each block beyond its own bytes, and the time at which the program began to exit. */
void run_hold(const struct options *options)
{
    size_t count = options->scale * MILLION;
    double before = committed_bytes();
    for (size_t i = 0; i < count; i++) {
        struct held *block = allocated(malloc(HELD_SIZE), HELD_SIZE);
        *block = (struct held){newest_held, newest_held ? newest_held->next : NULL};
        newest_held = block;
    }
    double extra_bytes = (committed_bytes() - before) / (double)count - (double)HELD_SIZE;
    printf(RESULT_PREFIX "%.2f %.6f\n", extra_bytes, clock_seconds());
}

struct holding {
    double extra_bytes, exit_seconds;
};

static struct holding hold_under_check(const struct options *options, const char *command, size_t millions)
{
    char *line =
        format_string("%s\"%s\" hold --scale %zu", product_launcher(options, command), own_path(), millions);
    struct outcome outcome = run_command((struct command){.line = line, .hides_errors = true});
    char *number = strstr(outcome.output, RESULT_PREFIX);
    if (outcome.exit_code != 0 || !number)
        fail("exit code %#lx from %s", outcome.exit_code, line);
    struct holding holding = {.extra_bytes = strtod(number + strlen(RESULT_PREFIX), &number)};
    holding.exit_seconds = outcome.ended_at - strtod(number, NULL);
    free(outcome.output);
    free(line);
    return holding;
}

static void add_scan_row(const struct options *options, size_t millions)
{
    size_t rounds = options->rounds;
    double *scans = allocate_array(rounds, sizeof *scans);
    double extra_bytes = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct holding scanned = hold_under_check(options, "check --error-exitcode=0", millions);
        scans[round] =
            scanned.exit_seconds - hold_under_check(options, "check --leaks=none", millions).exit_seconds;
        extra_bytes = scanned.extra_bytes;
    }
    double seconds = median(scans, rounds);
    begin_row(format_string("%zu million", millions));
    add_number_cell(seconds * MILLISECONDS_PER_SECOND);
    add_number_cell(seconds * NANOSECONDS_PER_SECOND / (double)(millions * MILLION));
    add_number_cell(extra_bytes);
    free(scans);
}

void run_leak_scan(const struct options *options)
{
    static const size_t millions[] = {1, 10};
    begin_table("Live blocks");
    add_text_cell("leak scan, ms");
    add_text_cell("ns per block");
    add_text_cell("extra bytes per block");
    for (size_t i = 0; i < (options->quick ? 1 : COUNT_OF(millions)); i++)
        add_scan_row(options, millions[i]);
    end_table();
}
