#pragma once

#include "modes/matrix.h"

/* Draws, as SVG, the first column's speed as a multiple of each other column's. */
void write_chart(const struct matrix *matrix, const char *path);
