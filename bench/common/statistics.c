#include "common/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (__builtin_isnan(values[i]))
            return NAN;
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double sum_of_logarithms(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(values[i]);
    return sum;
}

double geometric_mean(const double *values, size_t count)
{
    return exp(sum_of_logarithms(values, count) / (double)count);
}

double geometric_mean_without_largest(const double *values, size_t count)
{
    if (count < 2)
        return NAN;
    double largest = values[index_of_largest(values, count)];
    return exp((sum_of_logarithms(values, count) - log(largest)) / (double)(count - 1));
}

static size_t index_of_extreme(const double *values, size_t count, double sign)
{
    size_t extreme = 0;
    for (size_t i = 0; i < count; i++)
        if (__builtin_isnan(values[i]) || sign * values[i] > sign * values[extreme])
            extreme = i;
    return extreme;
}

size_t index_of_largest(const double *values, size_t count)
{
    return index_of_extreme(values, count, 1);
}

size_t index_of_smallest(const double *values, size_t count)
{
    return index_of_extreme(values, count, -1);
}
