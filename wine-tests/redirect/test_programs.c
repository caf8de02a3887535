/* Real programs built with MSVC give the same output on our heap, and their blocks are ours. */
#include <stdlib.h>

#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/test.h"

static struct run run_program(const char *launcher, const char *program, const char *arguments)
{
    const char *const environment[] = {"PYTHONMALLOC=malloc", "PYTHONDONTWRITEBYTECODE=1",
                                       formatted("PATH=%s", microsoft_path("Library/bin")), NULL};
    struct run_options options = {.environment = environment, .keep_crlf = true};
    struct run run = run_command_with(&options, "%s\"%s\" %s", launcher, microsoft_path(program), arguments);
    assert_exit_code(run, 0);
    return run;
}

/* The number that the statistics give just before `words`. */
static size_t figure_before(const char *statistics, const char *words)
{
    assert_contains(statistics, words);
    const char *start = strstr(statistics, words);
    while (start[-1] != ' ')
        start--;
    return strtoul(start, NULL, 10);
}

/* Returns what the redirected run wrote to standard error. */
static const char *compare(const char *program, const char *arguments, size_t least_peak)
{
    struct run plain = run_program("", program, arguments);
    struct run redirected = run_program("crtheap.exe run --stats --static-crt -- ", program, arguments);
    assert_true(plain.out_size > 0);
    assert_int_equal(redirected.out_size, plain.out_size);
    assert_memory_equal(redirected.out, plain.out, plain.out_size);
    assert_lacks(plain.err, "ours");

    assert_contains(redirected.err, ".exe (ucrtbase.dll): covered");
    assert_lacks(redirected.err, "not covered");
    assert_lacks(redirected.err, "not guarded");
    assert_in_range(figure_before(redirected.err, " blocks live at exit"), 1, SIZE_MAX);
    assert_in_range(figure_before(redirected.err, " at the peak"), least_peak, SIZE_MAX);
    return redirected.err;
}

/* Its sqlite3.dll has a static runtime. */
static void cpython(void **state)
{
    (void)state;
    const char *script = formatted("\"%s\"", source_path("wine-tests/redirect/workout.py"));
    assert_contains(compare("python.exe", script, 20000000), "blocks: ours ours ours ours");
}

static void tclsh(void **state)
{
    (void)state;
    compare("Library/bin/tclsh.exe", formatted("\"%s\"", source_path("wine-tests/redirect/workout.tcl")), 1);
}

static void zstd(void **state)
{
    (void)state;
    compare("Library/bin/zstd.exe", formatted("-9 -T2 -c \"%s\"", microsoft_path("ucrtbase.dll")), 10000000);
}

/* scrypt takes 128 * n * r bytes from malloc. */
static void openssl(void **state)
{
    (void)state;
    compare("Library/bin/openssl.exe",
            "kdf -keylen 32 -kdfopt pass:a -kdfopt salt:b -kdfopt n:16384 -kdfopt r:8 -kdfopt p:1 SCRYPT",
            (size_t)128 * 16384 * 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpython),
        cmocka_unit_test(tclsh),
        cmocka_unit_test(zstd),
        cmocka_unit_test(openssl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
