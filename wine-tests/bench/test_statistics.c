#include "common/statistics.h"
#include "support/test.h"

#include <math.h>

#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) < 1e-9)

static void medians_of_odd_and_even_counts(void **state)
{
    (void)state;
    assert_near(median((double[]){9, 1, 4}, 3), 4);
    assert_near(median((double[]){9, 1, 4, 2}, 4), 3);
    assert_near(median((double[]){7}, 1), 7);
}

static void geometric_means_weigh_a_loss_as_much_as_a_gain(void **state)
{
    (void)state;
    const double ratios[] = {0.5, 27, 2};
    assert_near(geometric_mean(ratios, 3), 3);
    assert_near(geometric_mean_without_largest(ratios, 3), 1);
    assert_int_equal(index_of_smallest(ratios, 3), 0);
    assert_int_equal(index_of_largest(ratios, 3), 1);
}

static void a_missing_figure_is_never_passed_over(void **state)
{
    (void)state;
    double figures[] = {1, NAN, 2};
    assert_true(__builtin_isnan(geometric_mean(figures, 3)));
    assert_int_equal(index_of_smallest(figures, 3), 1);
    assert_true(__builtin_isnan(median(figures, 3)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_of_odd_and_even_counts),
        cmocka_unit_test(geometric_means_weigh_a_loss_as_much_as_a_gain),
        cmocka_unit_test(a_missing_figure_is_never_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
