/* A row for each workload and a mark for each heap, on a logarithmic axis, so that losses show as gains do.
 */
#include "modes/chart.h"

#include "base/attributes.h"
#include "common/basics.h"
#include "common/machine.h"
#include "common/statistics.h"

#include <math.h>
#include <string.h>

/* Pixels. */
enum {
    WIDTH = 880,
    MARGIN = 20,
    PLOT_LEFT = 270,
    PLOT_RIGHT = WIDTH - 2 * MARGIN,
    TITLE_Y = 28,
    SUBTITLE_Y = 48,
    LEGEND_Y = 76,
    PLOT_TOP = 96,
    ROW_HEIGHT = 22,
    FOOTER_HEIGHT = 36,
    GAP = 10,
    TEXT_DROP = 4,
    LETTER_WIDTH = 7,
};

/* Okabe and Ito's colours, each with a shape of its own, for readers who cannot tell colours apart. */
static const struct {
    const char *colour, *outline;
} marks[] = {
    {"#0072b2", "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0"},
    {"#d55e00", "m-4.5 -4.5h9v9h-9z"},
    {"#009e73", "m0 -6l6 10.5h-12z"},
    {"#cc79a7", "m0 -6l6 6l-6 6l-6 -6z"},
    {"#555555", "m0 6l6 -10.5h-12z"},
    {"#e69f00", "m-2 -6h4v4h4v4h-4v4h-4v-4h-4v-4h4z"},
};

struct chart {
    FILE *file;
    const struct matrix *matrix;
    size_t row_count; /* the workloads, then their geometric mean */
    double ratios[MAX_COLUMNS][MAX_ROWS + 1];
    int lowest_power, highest_power; /* of two */
};

static void find_ratios(struct chart *chart)
{
    const struct matrix *matrix = chart->matrix;
    chart->lowest_power = -1;
    chart->highest_power = 1;
    for (size_t column = 1; column < matrix->column_count; column++) {
        double *ratios = chart->ratios[column];
        for (size_t row = 0; row < matrix->row_count; row++) {
            ratios[row] = relative_to_first(matrix, FIGURE, row, column);
            chart->lowest_power = (int)fmin(chart->lowest_power, floor(log2(ratios[row])));
            chart->highest_power = (int)fmax(chart->highest_power, ceil(log2(ratios[row])));
        }
        ratios[matrix->row_count] = geometric_mean(ratios, matrix->row_count);
    }
}

static double x_of(const struct chart *chart, double ratio)
{
    double share = (log2(ratio) - chart->lowest_power) / (chart->highest_power - chart->lowest_power);
    return (double)PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT);
}

static int top_of(size_t row)
{
    return PLOT_TOP + (int)row * ROW_HEIGHT;
}

static void draw_text(const struct chart *chart, double x, int y, const char *attributes, const char *text)
{
    fprintf(chart->file, "<text x=\"%.1f\" y=\"%d\" %s>", x, y, attributes);
    for (; *text; text++)
        fprintf(chart->file, *text == '<' || *text == '>' || *text == '&' ? "&#%d;" : "%c", *text);
    fputs("</text>\n", chart->file);
}

static void draw_mark(const struct chart *chart, size_t column, double x, int y)
{
    size_t mark = (column - 1) % COUNT_OF(marks);
    fprintf(chart->file, "<path d=\"M%.1f %d%s\" fill=\"%s\" fill-opacity=\".85\"/>\n", x, y,
            marks[mark].outline, marks[mark].colour);
}

static void draw_heading(const struct chart *chart)
{
    const struct matrix *matrix = chart->matrix;
    const char *subject = matrix->columns[0].name;
    draw_text(chart, MARGIN, TITLE_Y, "font-size=\"17\" font-weight=\"bold\"",
              format_string("Speed of %s as a multiple of each heap's", subject));
    draw_text(chart, MARGIN, SUBTITLE_Y, "fill=\"#555\"",
              format_string("Right of the dark line, %s is faster. %s.", subject, describe_machine()));
    int x = MARGIN + TEXT_DROP;
    for (size_t column = 1; column < matrix->column_count; column++) {
        const char *label = format_string("%s (%.2f\u00d7)", matrix->columns[column].name,
                                          chart->ratios[column][matrix->row_count]);
        draw_mark(chart, column, x, LEGEND_Y);
        draw_text(chart, x + GAP, LEGEND_Y + TEXT_DROP, "", label);
        x += 2 * GAP + LETTER_WIDTH * (int)strlen(label);
    }
}

static void draw_rows(const struct chart *chart)
{
    for (size_t row = 0; row < chart->row_count; row++) {
        bool is_mean = row == chart->matrix->row_count;
        if (row % 2 == 0)
            fprintf(chart->file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#f3f4f6\"/>\n",
                    MARGIN, top_of(row), WIDTH - 2 * MARGIN, ROW_HEIGHT);
        draw_text(chart, PLOT_LEFT - GAP, top_of(row) + ROW_HEIGHT / 2 + TEXT_DROP,
                  is_mean ? "text-anchor=\"end\" font-weight=\"bold\"" : "text-anchor=\"end\"",
                  is_mean ? "geometric mean" : chart->matrix->rows[row].title);
    }
}

static void draw_axis(const struct chart *chart)
{
    int bottom = top_of(chart->row_count);
    for (int power = chart->lowest_power; power <= chart->highest_power; power++) {
        double ratio = ldexp(1, power);
        double x = x_of(chart, ratio);
        fprintf(chart->file, "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", x, PLOT_TOP, bottom,
                power == 0 ? "#222" : "#d0d3d8");
        draw_text(chart, x, bottom + 2 * GAP, "text-anchor=\"middle\"", format_string("%g\u00d7", ratio));
    }
}

void write_chart(const struct matrix *matrix, const char *path)
{
    struct chart chart = {
        .file = open_file(path, L"wb"), .matrix = matrix, .row_count = matrix->row_count + 1};
    find_ratios(&chart);
    int height = top_of(chart.row_count) + FOOTER_HEIGHT;
    fprintf(chart.file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#222\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height);
    draw_heading(&chart);
    draw_rows(&chart);
    draw_axis(&chart);
    for (size_t column = 1; column < matrix->column_count; column++)
        for (size_t row = 0; row < chart.row_count; row++)
            draw_mark(&chart, column, x_of(&chart, chart.ratios[column][row]), top_of(row) + ROW_HEIGHT / 2);
    fputs("</svg>\n", chart.file);
    if (ferror(chart.file) || fclose(chart.file) != 0)
        fail("cannot write %s", path);
}
