/* Whole programs, timed unmodified and under each launcher, which must not change what they print. */
#include "common/basics.h"
#include "common/markdown.h"
#include "common/process.h"
#include "common/statistics.h"
#include "modes/matrix.h"

#include <stdlib.h>
#include <string.h>

#define PROGRAM_PLACE "{}"

/* A way to start a program: `before`, the program's path without ".exe", `after`, and then its arguments. */
struct way {
    const char *name, *before, *after;
};

/* The first is the unmodified program. */
struct ways {
    struct way items[MAX_COLUMNS];
    size_t count;
};

struct program {
    const char *name, *stem, *arguments;
    const char *time_label;   /* if it prints its own time, the text before that */
    struct outcome reference; /* of the unmodified program */
};

static void add_way(struct ways *ways, const struct options *options, const char *name, const char *launcher)
{
    if (filter_passes(options->heaps, name) || ways->count == 0)
        ways->items[ways->count++] = (struct way){name, format_string("%s\"", launcher), ".exe\""};
}

static struct ways find_ways(const struct options *options)
{
    struct ways ways = {0};
    add_way(&ways, options, "unmodified", "");
    add_way(&ways, options, "run", product_launcher(options, "run"));
    add_way(&ways, options, "check", product_launcher(options, "check --error-exitcode=0"));
    for (size_t i = 0; i < options->launchers.count; i++) {
        struct named launcher = split_name(options->launchers.items[i]);
        const char *place = strstr(launcher.value, PROGRAM_PLACE);
        if (!place)
            fail("the launcher %s has no " PROGRAM_PLACE " for the program", launcher.name);
        if (filter_passes(options->heaps, launcher.name))
            ways.items[ways.count++] = (struct way){
                launcher.name, format_string("%.*s", (int)(place - launcher.value), launcher.value),
                place + strlen(PROGRAM_PLACE)};
    }
    return ways;
}

static struct program parse_program(const char *text, const char *time_label)
{
    static const char extension[] = ".exe";
    struct named named = split_name(text);
    const char *path = named.value + (named.value[0] == '"');
    const char *end = strstr(path, extension);
    if (!end)
        fail("the command of %s does not start with a path that ends in .exe", named.name);
    const char *arguments = end + strlen(extension);
    return (struct program){
        .name = named.name,
        .stem = format_string("%.*s", (int)(end - path), path),
        .arguments = arguments + (arguments[0] == '"'),
        .time_label = time_label,
    };
}

static struct outcome run_one_way(const struct program *program, const struct way *way)
{
    char *line = format_string("%s%s%s%s", way->before, program->stem, way->after, program->arguments);
    struct outcome outcome = run_command((struct command){.line = line, .hides_errors = true});
    if (outcome.exit_code != 0)
        fail("exit code %#lx from %s", outcome.exit_code, line);
    free(line);
    return outcome;
}

static double time_one_way(const struct program *program, const struct way *way)
{
    struct outcome outcome = run_one_way(program, way);
    double seconds = outcome.ended_at - outcome.started_at;
    if (program->time_label) {
        const char *label = strstr(outcome.output, program->time_label);
        if (!label)
            fail("%s (%s) did not print \"%s\"", program->name, way->name, program->time_label);
        seconds = strtod(label + strlen(program->time_label), NULL);
    } else if (outcome.output_size != program->reference.output_size ||
               memcmp(outcome.output, program->reference.output, outcome.output_size) != 0) {
        fail("the output of %s (%s) differs from its first run's", program->name, way->name);
    }
    free(outcome.output);
    return seconds;
}

/* The first run, which is not timed, also brings the program's files into the cache. */
static void add_program_row(struct program *program, const struct ways *ways, size_t rounds)
{
    program->reference = run_one_way(program, &ways->items[0]);
    double *samples = allocate_array(ways->count * rounds, sizeof *samples);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < ways->count; turn++) {
            size_t way = (round + turn) % ways->count;
            samples[way * rounds + round] = time_one_way(program, &ways->items[way]);
        }
    }
    begin_row(program->name);
    for (size_t way = 0; way < ways->count; way++)
        add_number_cell(median(&samples[way * rounds], rounds) * MILLISECONDS_PER_SECOND);
    for (size_t way = 1; way < ways->count; way++)
        add_number_cell(median(samples, rounds) / median(&samples[way * rounds], rounds));
    free(samples);
    free(program->reference.output);
}

void run_programs(const struct options *options)
{
    struct ways ways = find_ways(options);
    struct program programs[MAX_REPEATS];
    size_t count = 0;
    for (size_t i = 0; i < options->programs.count; i++) {
        programs[count] = parse_program(options->programs.items[i], options->self_timed[i]);
        count += filter_passes(options->only, programs[count].name);
    }
    require_filters_used(options);
    if (count == 0)
        return;

    begin_table("Time, ms");
    for (size_t way = 0; way < ways.count; way++)
        add_text_cell(ways.items[way].name);
    for (size_t way = 1; way < ways.count; way++)
        add_text_cell(format_string("speed, %s", ways.items[way].name));
    for (size_t i = 0; i < count; i++) {
        double start = clock_seconds();
        add_program_row(&programs[i], &ways, options->rounds);
        show_progress(options, i, count, programs[i].name, start);
    }
    end_table();
}
