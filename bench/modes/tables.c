/* The smaller tables: footprint and threads, each interface, and the debug heap. */
#include "common/markdown.h"
#include "modes/matrix.h"
#include "workloads/heap_under_test.h"

static struct matrix *matrix_of(const struct options *options, const struct workload_list *workloads,
                                const char *dll_stem)
{
    struct matrix *matrix = new_matrix(options);
    add_workloads(matrix, workloads);
    add_product(matrix, dll_stem);
    return matrix;
}

static void measure_and_print(struct matrix *matrix, const char *corner)
{
    if (!measure_matrix(matrix))
        return;
    print_matrix(matrix, corner, FIGURE, 1);
    end_table();
}

/* For two columns: adds the second as a multiple of the first. */
static void measure_and_compare(struct matrix *matrix, const char *ratio_title)
{
    if (!measure_matrix(matrix))
        return;
    print_matrix_heading(matrix, "Time, ns per operation");
    bool has_both = matrix->column_count == 2;
    if (has_both)
        add_text_cell(ratio_title);
    for (size_t row = 0; row < matrix->row_count; row++) {
        print_matrix_row(matrix, row, FIGURE, 1);
        if (has_both)
            add_number_cell(relative_to_first(matrix, FIGURE, row, 1));
    }
    end_table();
}

static void print_throughput_gain(const struct matrix *matrix, size_t row, const char *title)
{
    begin_row(title);
    for (size_t column = 0; column < matrix->column_count; column++)
        add_number_cell(matrix->cells[FIGURE][row - 1][column] / matrix->cells[FIGURE][row][column]);
}

void run_scaling(const struct options *options)
{
    struct matrix *footprint = matrix_of(options, &footprint_workloads, "crtheap");
    add_peers(footprint);
    struct matrix *threads = matrix_of(options, &thread_count_workloads, "crtheap");
    add_peers(threads);
    add_runtime(threads);
    require_filters_used(options);

    measure_and_print(footprint, "Footprint");
    if (!measure_matrix(threads))
        return;
    print_matrix(threads, "Wall time, ns per operation of any thread", FIGURE, 1);
    if (threads->row_count == thread_count_workloads.count) {
        print_throughput_gain(threads, 1, "throughput, 2 threads against 1");
        print_throughput_gain(threads, 2, "throughput, 64 threads against 2");
    }
    end_table();
}

void run_interfaces(const struct options *options)
{
    struct matrix *exports = matrix_of(options, &export_workloads, "crtheap");
    add_product(exports, "crtheapd");
    add_runtime(exports);
    struct matrix *redirected = matrix_of(options, &redirect_workloads, "crtheap");
    add_column(redirected,
               (struct matrix_column){"redirected", IMPORTED_HEAP, product_launcher(options, "run"), false});
    require_filters_used(options);

    measure_and_print(exports, "Time, ns for the calls named");
    measure_and_compare(redirected, "cost against direct calls");
}

void run_debug(const struct options *options)
{
    struct matrix *churn = matrix_of(options, &debug_churn_workloads, "crtheapd");
    add_runtime(churn);
    struct matrix *inspection = matrix_of(options, &inspection_workloads, "crtheapd");
    add_product(inspection, "crtheap");
    require_filters_used(options);

    measure_and_compare(churn, "speed against the runtime");
    measure_and_print(inspection, "Time, ns");
}
