/* The suite: speed and memory of every workload, and how crtheap compares with each other heap. */
#include "base/attributes.h"
#include "base/bits.h"
#include "common/basics.h"
#include "common/markdown.h"
#include "common/statistics.h"
#include "modes/chart.h"
#include "modes/matrix.h"

#include <math.h>

static void add_replays(struct matrix *matrix)
{
    for (size_t i = 0; i < matrix->options->traces.count; i++) {
        struct named trace = split_name(matrix->options->traces.items[i]);
        add_row(matrix, (struct matrix_row){
                            .name = format_string(REPLAY_NAME_FORMAT, trace.name),
                            .title = format_string("replay of %s", trace.name),
                            .workload = format_string("--trace \"%s\" %s", trace.value, replay_workload.name),
                        });
    }
}

/* The first column's speed as a multiple of the fastest peer's, or of the runtime's if no peer was named. */
static double against_best(const struct matrix *matrix, size_t row, bool has_peers)
{
    double ratio = NAN;
    for (size_t column = 1; column < matrix->column_count; column++)
        if (matrix->columns[column].is_peer == has_peers)
            ratio = fmin(ratio, relative_to_first(matrix, FIGURE, row, column));
    return ratio;
}

static void print_times(const struct matrix *matrix)
{
    bool has_peers = false;
    for (size_t column = 1; column < matrix->column_count; column++)
        has_peers |= matrix->columns[column].is_peer;
    const char *rival = has_peers ? "the best peer" : "the runtime";

    double ratios[MAX_ROWS] = {0};
    print_matrix_heading(matrix, "Time, ns per operation");
    add_text_cell(format_string("speed against %s", rival));
    for (size_t row = 0; row < matrix->row_count; row++) {
        print_matrix_row(matrix, row, FIGURE, 1);
        ratios[row] = against_best(matrix, row, has_peers);
        add_number_cell(ratios[row]);
    }
    end_table();

    size_t worst = index_of_smallest(ratios, matrix->row_count);
    if (matrix->column_count > 1)
        printf(
            "Against %s on each workload, the speed of %s is %.2f times by geometric mean and %.2f at worst "
            "(%s).\n\n",
            rival, matrix->columns[0].name, geometric_mean(ratios, matrix->row_count), ratios[worst],
            matrix->rows[worst].name);
}

enum summary { MEAN, MEAN_WITHOUT_BEST, WORST };

/* Speed is better when larger, and memory when smaller. */
static void add_summary_cell(const struct matrix *matrix, size_t column, enum quantity quantity,
                             enum summary summary)
{
    size_t count = matrix->row_count;
    double ratios[MAX_ROWS] = {0};
    for (size_t row = 0; row < count; row++) {
        double ratio = relative_to_first(matrix, quantity, row, column);
        ratios[row] = quantity == FIGURE ? ratio : 1 / ratio;
    }
    if (summary == WORST) {
        size_t worst =
            quantity == FIGURE ? index_of_smallest(ratios, count) : index_of_largest(ratios, count);
        add_text_cell(format_string("%.2f (%s)", ratios[worst], matrix->rows[worst].name));
    } else {
        add_number_cell(summary == MEAN ? geometric_mean(ratios, count)
                                        : geometric_mean_without_largest(ratios, count));
    }
}

static void print_summary(const struct matrix *matrix)
{
    static const struct {
        const char *title;
        enum quantity quantity;
        enum summary summary;
    } lines[] = {
        {"speed, geometric mean", FIGURE, MEAN},
        {"speed, best workload left out", FIGURE, MEAN_WITHOUT_BEST},
        {"speed, worst workload", FIGURE, WORST},
        {"peak working set, geometric mean", WORKING_SET, MEAN},
        {"peak working set, worst workload", WORKING_SET, WORST},
        {"peak commit, geometric mean", COMMIT, MEAN},
        {"peak commit, worst workload", COMMIT, WORST},
    };
    begin_table(format_string("%s as a multiple of", matrix->columns[0].name));
    for (size_t column = 1; column < matrix->column_count; column++)
        add_text_cell(matrix->columns[column].name);
    for (size_t line = 0; line < COUNT_OF(lines); line++) {
        begin_row(lines[line].title);
        for (size_t column = 1; column < matrix->column_count; column++)
            add_summary_cell(matrix, column, lines[line].quantity, lines[line].summary);
    }
    end_table();
}

void run_suite(const struct options *options)
{
    struct matrix *matrix = new_matrix(options);
    add_workloads(matrix, options->quick ? &quick_workloads : &suite_workloads);
    add_replays(matrix);
    add_product(matrix, "crtheap");
    add_peers(matrix);
    add_runtime(matrix);
    require_filters_used(options);
    if (!measure_matrix(matrix))
        return;

    print_times(matrix);
    if (!options->quick) {
        print_matrix(matrix, "Peak working set, MiB", WORKING_SET, MIB);
        end_table();
        print_matrix(matrix, "Peak commit, MiB", COMMIT, MIB);
        end_table();
        if (matrix->column_count > 1)
            print_summary(matrix);
    }
    if (options->chart)
        write_chart(matrix, options->chart);
}
