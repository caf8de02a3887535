/* What the suites of test_crtdbg share: reports and invalid parameters are recorded instead of acted on. */
#pragma once

#include <crtdbg.h>
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>

#include "support/memory.h"
#include "support/test.h"

/* As programs that walk the list declare it. */
struct _CrtMemBlockHeader {
    struct _CrtMemBlockHeader *next, *prev;
    const char *file;
    int line;
    int type;
    size_t size;
    long request;
    unsigned char guard[4];
};

static inline struct _CrtMemBlockHeader *header_of(void *block)
{
    return (struct _CrtMemBlockHeader *)block - 1;
}

/* The text of the reports since the last call, and the type of the last one. */
const char *take_reports(void);
extern int last_report_type;

/* Fails unless exactly one invalid parameter was met since the last call. */
void assert_was_invalid(void);

void assert_filled(const void *bytes, size_t size, unsigned char fill);

int set_up(void **state);

#define TEST(function) cmocka_unit_test_setup(function, set_up)

int run_block_tests(void);
int run_state_tests(void);
int run_damage_tests(void);
int run_report_tests(void);
int run_library_tests(void);
int run_thread_tests(void);
