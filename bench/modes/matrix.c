#include "modes/matrix.h"

#include "common/basics.h"
#include "common/markdown.h"
#include "common/process.h"
#include "common/statistics.h"
#include "workloads/heap_under_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct matrix *new_matrix(const struct options *options)
{
    struct matrix *matrix = allocate_array(1, sizeof *matrix);
    matrix->options = options;
    return matrix;
}

void add_row(struct matrix *matrix, struct matrix_row row)
{
    if (filter_passes(matrix->options->only, row.name))
        matrix->rows[matrix->row_count++] = row;
}

void add_workloads(struct matrix *matrix, const struct workload_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        add_row(matrix,
                (struct matrix_row){list->items[i]->name, list->items[i]->title, list->items[i]->name});
}

void add_column(struct matrix *matrix, struct matrix_column column)
{
    if (filter_passes(matrix->options->heaps, column.name))
        matrix->columns[matrix->column_count++] = column;
}

void add_product(struct matrix *matrix, const char *dll_stem)
{
    const char *dll = format_string("%s\\%s.dll", matrix->options->bin, dll_stem);
    add_column(matrix, (struct matrix_column){dll_stem, dll, "", false});
}

void add_peers(struct matrix *matrix)
{
    for (size_t i = 0; i < matrix->options->operands.count; i++) {
        struct named peer = split_name(matrix->options->operands.items[i]);
        add_column(matrix, (struct matrix_column){peer.name, peer.value, "", true});
    }
}

void add_runtime(struct matrix *matrix)
{
    add_column(matrix, (struct matrix_column){"runtime", RUNTIME_HEAP, "", false});
}

char *product_launcher(const struct options *options, const char *arguments)
{
    return format_string("\"%s\\crtheap.exe\" %s -- ", options->bin, arguments);
}

/* Stores the quantities `stride` apart. A crash can exit with 0, so only a printed result counts. */
static void measure_once(const struct matrix *matrix, size_t row, size_t column, double *samples,
                         size_t stride)
{
    const struct matrix_column *heap_column = &matrix->columns[column];
    char *line = format_string("%s\"%s\" measure --scale %zu --milliseconds %zu %s \"%s\"",
                               heap_column->launcher, own_path(), matrix->options->scale,
                               matrix->options->milliseconds, matrix->rows[row].workload, heap_column->dll);
    struct outcome outcome = run_command((struct command){.line = line});
    char *result = strstr(outcome.output, RESULT_PREFIX);
    if (outcome.exit_code != 0 || (!result && !strstr(outcome.output, RESULT_NOT_APPLICABLE)))
        fail("%s failed on %s (exit code %#lx): %s", matrix->rows[row].name, heap_column->name,
             outcome.exit_code, line);
    char *number = result ? result + strlen(RESULT_PREFIX) : NULL;
    for (size_t quantity = 0; quantity < QUANTITIES; quantity++)
        samples[quantity * stride] = result ? strtod(number, &number) : NAN;
    free(outcome.output);
    free(line);
}

/* The heaps take turns, and a different one starts each round, so that drift falls on all alike. */
static void measure_row(struct matrix *matrix, size_t row)
{
    size_t rounds = matrix->options->rounds;
    size_t per_column = QUANTITIES * rounds;
    double *samples = allocate_array(matrix->column_count * per_column, sizeof *samples);
    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < matrix->column_count; turn++) {
            size_t column = (round + turn) % matrix->column_count;
            double *column_samples = &samples[column * per_column];
            if (!__builtin_isnan(column_samples[0]))
                measure_once(matrix, row, column, column_samples + round, rounds);
        }
    }
    for (size_t column = 0; column < matrix->column_count; column++)
        for (size_t quantity = 0; quantity < QUANTITIES; quantity++)
            matrix->cells[quantity][row][column] =
                median(&samples[column * per_column + quantity * rounds], rounds);
    free(samples);
}

bool measure_matrix(struct matrix *matrix)
{
    if (matrix->row_count == 0 || matrix->column_count == 0)
        return false;
    for (size_t row = 0; row < matrix->row_count; row++) {
        double start = clock_seconds();
        measure_row(matrix, row);
        show_progress(matrix->options, row, matrix->row_count, matrix->rows[row].name, start);
    }
    return true;
}

double relative_to_first(const struct matrix *matrix, enum quantity quantity, size_t row, size_t column)
{
    return matrix->cells[quantity][row][column] / matrix->cells[quantity][row][0];
}

void print_matrix_heading(const struct matrix *matrix, const char *corner)
{
    begin_table(corner);
    for (size_t column = 0; column < matrix->column_count; column++)
        add_text_cell(matrix->columns[column].name);
}

void print_matrix_row(const struct matrix *matrix, size_t row, enum quantity quantity, double unit)
{
    begin_row(matrix->rows[row].title);
    for (size_t column = 0; column < matrix->column_count; column++)
        add_number_cell(matrix->cells[quantity][row][column] / unit);
}

void print_matrix(const struct matrix *matrix, const char *corner, enum quantity quantity, double unit)
{
    print_matrix_heading(matrix, corner);
    for (size_t row = 0; row < matrix->row_count; row++)
        print_matrix_row(matrix, row, quantity, unit);
}
