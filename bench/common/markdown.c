#include "common/markdown.h"

#include "base/bits.h"
#include "common/basics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TABLE_ROWS = 160, MAX_TABLE_COLUMNS = 80, NARROWEST_COLUMN = 3, DIGIT_GROUP = 1000 };
static const double two_digits = 10, three_digits = 100;

static struct table {
    char *cells[MAX_TABLE_ROWS][MAX_TABLE_COLUMNS];
    size_t widths[MAX_TABLE_COLUMNS];
    size_t row_count, column_count, next_column;
} *table;

static bool has_printed;

static void add_cell(char *text)
{
    if (table->next_column == MAX_TABLE_COLUMNS || table->row_count > MAX_TABLE_ROWS)
        fail("the table is too large");
    size_t column = table->next_column++;
    table->cells[table->row_count - 1][column] = text;
    table->widths[column] = max_size(table->widths[column], max_size(strlen(text), NARROWEST_COLUMN));
    table->column_count = max_size(table->column_count, column + 1);
}

void begin_table(const char *corner)
{
    table = allocate_array(1, sizeof *table);
    begin_row(corner);
}

void begin_row(const char *title)
{
    table->row_count++;
    table->next_column = 0;
    add_text_cell(title);
}

void add_text_cell(const char *text)
{
    char *escaped = allocate_array(2 * strlen(text) + 1, 1);
    for (char *out = escaped; *text; *out++ = *text++)
        if (*text == '|')
            *out++ = '\\';
    add_cell(escaped);
}

static char *with_commas(long long value)
{
    if (value < DIGIT_GROUP)
        return format_string("%lld", value);
    char *leading = with_commas(value / DIGIT_GROUP);
    char *text = format_string("%s,%03lld", leading, value % DIGIT_GROUP);
    free(leading);
    return text;
}

void add_number_cell(double value)
{
    if (__builtin_isnan(value))
        add_text_cell("-");
    else if (value >= three_digits)
        add_cell(with_commas(llround(value)));
    else
        add_cell(format_string("%.*f", value >= two_digits ? 1 : 2, value));
}

static void print_rule(void)
{
    for (size_t column = 0; column < table->column_count; column++) {
        fputs("|-", stdout);
        for (size_t i = 0; i < table->widths[column]; i++)
            putchar('-');
        putchar(column == 0 ? '-' : ':');
    }
    puts("|");
}

void end_table(void)
{
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            char *text = table->cells[row][column];
            printf(column == 0 ? "| %-*s " : "| %*s ", (int)table->widths[column], text ? text : "");
            free(text);
        }
        puts("|");
        if (row == 0)
            print_rule();
    }
    putchar('\n');
    fflush(stdout);
    free(table);
    has_printed = true;
}

bool has_printed_table(void)
{
    return has_printed;
}
