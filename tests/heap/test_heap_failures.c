/* Fails the Nth call to the OS, for every N that a run makes. */
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "fake_os.h"
#include "threads.h"

static void work(void *model)
{
    uint64_t seed = 6;
    model_run(model, &seed, 40);
}

/* Returns whether the run got as far as the failing call. */
static bool survives(size_t nth, enum os_failure failure)
{
    struct model model = model_create(12, 512 * KIB);
    model.may_fail = failure == FAIL_FROM_THEN_ON; /* one failure alone is overcome by trying again */
    fake_os_fail(nth, failure);
    run_thread(work, &model);
    heap_trim();
    run_thread(work, &model);
    fake_os_advance_clock(1000);
    work(&model);
    void *huge = engine_alloc(300 * MIB);
    if (huge)
        engine_free(huge);
    heap_trim();
    bool reached = fake_os_calls() >= nth;
    model_check_whole_heap(&model);
    EXPECT(heap_totals().committed_bytes == fake_os_committed_bytes());

    fake_os_fail(0, failure);
    model.may_fail = false;
    work(&model);
    model_destroy(&model);
    heap_trim();
    EXPECT(heap_validate() && fake_os_committed_bytes() < 2 * MIB);
    EXPECT(fake_os_reserved_bytes() < 16 * MIB); /* no range is lost, so every region has been released */
    return reached;
}

/* Where there is fork, each run starts from an unused heap, so that the calls made only once fail in turn
 * too. */
static bool survives_afresh(size_t nth, enum os_failure failure)
{
#ifdef _WIN32
    return survives(nth, failure);
#else
    enum { REACHED = 40, NOT_REACHED };
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        exit(survives(nth, failure) ? REACHED : NOT_REACHED);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_in_range(WEXITSTATUS(status), REACHED, NOT_REACHED);
    return WEXITSTATUS(status) == REACHED;
#endif
}

static void fail_each_call(enum os_failure failure)
{
    size_t nth = 1;
    while (survives_afresh(nth, failure))
        nth++;
    assert_in_range(nth, 50, 1000);
}

static void any_one_call_may_fail(void **state)
{
    (void)state;
    fail_each_call(FAIL_ONCE);
}

static void every_call_may_fail_from_any_point_on(void **state)
{
    (void)state;
    fail_each_call(FAIL_FROM_THEN_ON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_call_may_fail),
        cmocka_unit_test(every_call_may_fail_from_any_point_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
