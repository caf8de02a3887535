/* Workloads against heaps: a fresh process for each workload, heap and round, and the medians of the rounds.
 */
#pragma once

#include "modes/modes.h"
#include "workloads/workload.h"

enum { MAX_ROWS = 128, MAX_COLUMNS = MAX_REPEATS + 4 };

enum quantity { FIGURE, WORKING_SET, COMMIT, QUANTITIES };

struct matrix_row {
    const char *name, *title;
    const char *workload; /* the arguments that make `measure` run it */
};

struct matrix_column {
    const char *name, *dll;
    const char *launcher; /* goes before the measuring command; may be empty */
    bool is_peer;
};

/* The first column is the one that the others are compared with. */
struct matrix {
    const struct options *options;
    size_t row_count, column_count;
    struct matrix_row rows[MAX_ROWS];
    struct matrix_column columns[MAX_COLUMNS];
    double cells[QUANTITIES][MAX_ROWS][MAX_COLUMNS]; /* NAN where a workload does not apply to a heap */
};

struct matrix *new_matrix(const struct options *options);

/* These pass over what --only and --heaps leave out. */
void add_row(struct matrix *matrix, struct matrix_row row);
void add_workloads(struct matrix *matrix, const struct workload_list *list);
void add_column(struct matrix *matrix, struct matrix_column column);
void add_product(struct matrix *matrix, const char *dll_stem);
void add_peers(struct matrix *matrix);
void add_runtime(struct matrix *matrix);

/* Returns false, having measured nothing, if the filters left no row or no column. */
bool measure_matrix(struct matrix *matrix);

/* How many times the first column's value another column's is. */
double relative_to_first(const struct matrix *matrix, enum quantity quantity, size_t row, size_t column);

/* These leave the table open, for more cells or rows. */
void print_matrix_heading(const struct matrix *matrix, const char *corner);
void print_matrix_row(const struct matrix *matrix, size_t row, enum quantity quantity, double unit);
void print_matrix(const struct matrix *matrix, const char *corner, enum quantity quantity, double unit);

/* The words that start a program under `crtheap run` or `crtheap check`. */
char *product_launcher(const struct options *options, const char *arguments);
