/* bench: the command line. */
#include "base/attributes.h"
#include "common/basics.h"
#include "common/machine.h"
#include "common/markdown.h"
#include "common/process.h"
#include "modes/modes.h"
#include "modes/stock.h"
#include "workloads/heap_under_test.h"

#include <fcntl.h>
#include <getopt.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { DEFAULT_ROUNDS = 5, DEFAULT_MILLISECONDS = 100, QUICK_MILLISECONDS = 30 };
enum { MAX_ROUNDS = 1000, MAX_SCALE = 100, MAX_MILLISECONDS = 10000, RADIX = 10 };

static const char usage[] =
    "usage: bench [MODE] [OPTION...] [[NAME=]PEER.dll...]\n"
    "\n"
    "  suite       speed and memory of each workload, against the runtime and the peers (the default)\n"
    "  scaling     footprint, start-up, and throughput with 1, 2 and 64 threads\n"
    "  interfaces  each export, and redirected calls against direct ones\n"
    "  debug       the debug heap, and calls that visit every block\n"
    "  programs    whole programs: unmodified, under crtheap run and check, and under other launchers\n"
    "  leak-scan   time and memory of crtheap check for each live block\n"
    "  record FILE COMMAND    write the heap calls of a command line to a trace\n"
    "  measure WORKLOAD DLL   one measurement in this process, for a profiler\n"
    "\n"
    "  --only A,B             just these workloads or programs\n"
    "  --heaps A,B            just these columns\n"
    "  --rounds N             take the median of N runs (5)\n"
    "  --scale N              multiply the live data by N (1)\n"
    "  --milliseconds N       time each run for about this long (100)\n"
    "  --quick                one short round, of a few workloads\n"
    "  --trace [NAME=]FILE    replay this in the suite, in place of the usual traces\n"
    "  --chart FILE           draw the suite's results as SVG\n"
    "  --program NAME=COMMAND time this, in place of the usual programs\n"
    "  --self-timed TEXT      the last program prints its own time, in seconds, after this text\n"
    "  --launcher NAME=WORDS  another way to start programs; {} is a program's path without .exe\n"
    "  --stock FOLDER         the conda environment that holds the usual programs\n"
    "  --bin FOLDER           where crtheap's DLLs and command are (this build's, as shipped)\n";

static const struct mode {
    const char *name;
    void (*run)(const struct options *options);
    bool prints_tables, takes_operands;
} modes[] = {
    {"suite", run_suite, true, true},
    {"scaling", run_scaling, true, true},
    {"interfaces", run_interfaces, true, false},
    {"debug", run_debug, true, false},
    {"programs", run_programs, true, false},
    {"leak-scan", run_leak_scan, true, false},
    {"record", run_record, false, true},
    {"measure", run_measure, false, true},
    {"hold", run_hold, false, false},
};

enum option_key {
    ONLY = 1,
    HEAPS,
    ROUNDS,
    SCALE,
    MILLISECONDS,
    QUICK,
    TRACE,
    CHART,
    PROGRAM,
    SELF_TIMED,
    LAUNCHER,
    BIN,
    STOCK,
    HELP
};

static const struct option long_options[] = {
    {"only", required_argument, NULL, ONLY},
    {"heaps", required_argument, NULL, HEAPS},
    {"rounds", required_argument, NULL, ROUNDS},
    {"scale", required_argument, NULL, SCALE},
    {"milliseconds", required_argument, NULL, MILLISECONDS},
    {"quick", no_argument, NULL, QUICK},
    {"trace", required_argument, NULL, TRACE},
    {"chart", required_argument, NULL, CHART},
    {"program", required_argument, NULL, PROGRAM},
    {"self-timed", required_argument, NULL, SELF_TIMED},
    {"launcher", required_argument, NULL, LAUNCHER},
    {"bin", required_argument, NULL, BIN},
    {"stock", required_argument, NULL, STOCK},
    {"help", no_argument, NULL, HELP},
    {0},
};

static size_t parse_count(const char *option, const char *text, size_t limit)
{
    char *end = NULL;
    size_t count = strtoul(text, &end, RADIX);
    if (*end || count < 1 || count > limit)
        fail("%s takes a number from 1 to %zu, not \"%s\"", option, limit, text);
    return count;
}

static void apply_option(struct options *options, int key, const char *value)
{
    switch (key) {
    case ONLY:
        options->only = new_filter(value);
        break;
    case HEAPS:
        options->heaps = new_filter(value);
        break;
    case ROUNDS:
        options->rounds = parse_count("--rounds", value, MAX_ROUNDS);
        break;
    case SCALE:
        options->scale = parse_count("--scale", value, MAX_SCALE);
        break;
    case MILLISECONDS:
        options->milliseconds = parse_count("--milliseconds", value, MAX_MILLISECONDS);
        break;
    case QUICK:
        options->quick = true;
        break;
    case TRACE:
        append_string(&options->traces, value);
        break;
    case CHART:
        options->chart = value;
        break;
    case PROGRAM:
        append_string(&options->programs, value);
        break;
    case SELF_TIMED:
        if (options->programs.count == 0)
            fail("--self-timed follows the --program that it describes");
        options->self_timed[options->programs.count - 1] = value;
        break;
    case LAUNCHER:
        append_string(&options->launchers, value);
        break;
    case BIN:
        options->bin = value;
        break;
    case STOCK:
        options->stock = value;
        break;
    case HELP:
        fputs(usage, stdout);
        exit_at_once(EXIT_SUCCESS);
    default: /* getopt has named the fault */
        exit_at_once(EXIT_FAILURE);
    }
}

/* A first operand that names a mode selects it. */
static const struct mode *parse_arguments(int count, char **arguments, struct options *options)
{
    for (int key = 0; (key = getopt_long(count, arguments, "", long_options, NULL)) != -1;)
        apply_option(options, key, optarg);
    if (!options->rounds)
        options->rounds = options->quick ? 1 : DEFAULT_ROUNDS;
    if (!options->milliseconds)
        options->milliseconds = options->quick ? QUICK_MILLISECONDS : DEFAULT_MILLISECONDS;

    const struct mode *mode = modes;
    for (size_t i = 0; optind < count && i < COUNT_OF(modes); i++) {
        if (strcmp(arguments[optind], modes[i].name) == 0) {
            mode = &modes[i];
            optind++;
            break;
        }
    }
    if (optind < count && !mode->takes_operands)
        fail("%s does not take \"%s\"", mode->name, arguments[optind]);
    while (optind < count)
        append_string(&options->operands, arguments[optind++]);
    return mode;
}

int wmain(int count, wchar_t **wide_arguments)
{
    /* Children inherit this, so a heap that crashes fails the run without showing a dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);

    static char **arguments;
    arguments = allocate_array((size_t)count + 1, sizeof *arguments);
    for (int i = 0; i < count; i++)
        arguments[i] = narrow(wide_arguments[i]);
    static struct options options = {.stock = STOCK_FOLDER, .scale = 1};
    /* The files that ship. Those beside this program have debug sections, which Wine reads into memory. */
    options.bin = format_string("%s\\..\\stripped", own_folder());
    const struct mode *mode = parse_arguments(count, arguments, &options);

    if (options.stock[0] && mode->run == run_programs && options.programs.count == 0)
        add_stock_programs(&options);
    if (options.stock[0] && mode->run == run_suite && options.traces.count == 0 && !options.quick)
        add_stock_traces(&options);
    mode->run(&options);
    if (!mode->prints_tables)
        return EXIT_SUCCESS;
    if (!has_printed_table())
        fail("nothing to measure: see --only, --heaps and --program in --help");
    printf("%s. The runtime is %s. Scale %zu, median of %zu.\n", describe_machine(), describe_runtime(),
           options.scale, options.rounds);
    return EXIT_SUCCESS;
}
