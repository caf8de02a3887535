/* Prints one Markdown table at a time, padded so that it also reads well in a terminal. */
#pragma once

#include <stdbool.h>

/* Starts the row of headings. */
void begin_table(const char *corner);
void begin_row(const char *title);

void add_text_cell(const char *text);

/* Three significant digits, or whole with commas; a dash for NAN. */
void add_number_cell(double value);

/* Prints the table and a blank line. */
void end_table(void);

/* Whether any table has been printed. */
bool has_printed_table(void);
