/* Real MSVC-built programs give no finding, and their usual output. */
#include "check/expect.h"
#include "support/files.h"

static const char *checked_output(const char *program, const char *arguments)
{
    const char *environment[] = {"PYTHONMALLOC=malloc", NULL};
    struct run run = run_command_with(&(struct run_options){.environment = environment},
                                      "crtheap.exe check -- \"%s\" %s", microsoft_path(program), arguments);
    assert_no_findings(run, 0);
    return run.out;
}

static void zstd(void **state)
{
    (void)state;
    copy_file(source_path("LICENSE"), "text");
    checked_output("Library/bin/zstd.exe", "-q -T2 -9 text");
    assert_string_equal(checked_output("Library/bin/zstd.exe", "-dc text.zst"), read_file("text", NULL));
}

static void openssl(void **state)
{
    (void)state;
    assert_contains(checked_output("Library/bin/openssl.exe", "genpkey -algorithm ed25519"),
                    "END PRIVATE KEY");
}

static void tclsh(void **state)
{
    (void)state;
    write_text_file("squares.tcl", "for {set i 0} {$i < 1000} {incr i} {dict set d $i [expr {$i * $i}]}\n"
                                   "puts [dict get $d 999]\n");
    assert_string_equal(checked_output("Library/bin/tclsh.exe", "squares.tcl"), "998001\n");
}

static void python(void **state)
{
    (void)state;
    assert_string_equal(checked_output("python.exe", "-S -c \"print(len(str(list(range(1000)))))\""),
                        "4890\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(zstd), cmocka_unit_test(openssl),
                                       cmocka_unit_test(tclsh), cmocka_unit_test(python)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
