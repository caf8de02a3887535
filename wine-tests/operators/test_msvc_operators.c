/* Runs the MSVC-ABI program on each DLL. */
#include "support/memory.h"
#include "support/process.h"
#include "support/runtime.h"
#include "support/test.h"

static void passes(void **program)
{
    const char *maker = on_microsoft_runtime() ? "Microsoft's" : "Wine's";
    struct run run = run_command("%s", (const char *)*program);
    assert_contains(run.out, formatted("ucrtbase is %s, vcruntime140 is %s\n", maker, maker));
    assert_contains(run.out, " checks passed\na structured exception passed through nothrow new\n");
    assert_exit_code(run, 0);
    assert_string_equal(run.err, "");
}

int main(void)
{
    static char release[] = "msvc_on_crtheap.exe", debug[] = "msvc_on_crtheapd.exe";
    const struct CMUnitTest tests[] = {
        {"on crtheap.dll", passes, NULL, NULL, release},
        {"on crtheapd.dll", passes, NULL, NULL, debug},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
