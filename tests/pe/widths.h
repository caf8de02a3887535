/* Runs a group of tests once on a PE32 sample and once on a PE32+ one. Each test starts with a fresh sample.
 */
#pragma once

#include "sample.h"
#include "support/test.h"

static struct sample sample;
static bool testing_64;

static inline int renew_sample(void **state)
{
    (void)state;
    make_sample(&sample, testing_64);
    return 0;
}

static inline pe_image open_sample(void)
{
    pe_image image;
    assert_int_equal(pe_open(&image, sample.bytes, sizeof sample.bytes, PE_LAYOUT_FILE), PE_OK);
    return image;
}

#define SAMPLE_TEST(name) cmocka_unit_test_setup(name, renew_sample)

#define RUN_AT_BOTH_WIDTHS(tests)                           \
    (cmocka_run_group_tests_name("PE32", tests, NULL, NULL) \
         ? 1                                                \
         : (testing_64 = true, cmocka_run_group_tests_name("PE32+", tests, NULL, NULL)))
