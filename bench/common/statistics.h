/* Summaries of figures. NAN stands for a figure that could not be taken, and spreads to any summary of it. */
#pragma once

#include <stddef.h>

/* Reorders `values`. */
double median(double *values, size_t count);

double geometric_mean(const double *values, size_t count);
double geometric_mean_without_largest(const double *values, size_t count);

size_t index_of_largest(const double *values, size_t count);
size_t index_of_smallest(const double *values, size_t count);
