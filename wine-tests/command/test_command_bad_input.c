#include "fixtures.h"

static char *subject(void)
{
    return bin_path("command_subject.exe");
}

/* The subject prints when it starts, so an empty stdout shows that it did not. */
static void expect_refused_as_program(const char *file, unsigned exit_code, const char *cause)
{
    size_t files = count_files(".");
    const char *line = formatted("%s: %s", file, cause);
    expect_refusal(run_command("crtheap.exe run -- \"%s\"", file), exit_code, line);
    expect_refusal(run_command("crtheap.exe patch \"%s\" -o out.exe", file), exit_code, line);
    assert_int_equal(count_files("."), files);
}

static void expect_refused(const char *file, unsigned exit_code, const char *cause)
{
    expect_refused_as_program(file, exit_code, cause);
    expect_refusal(run_command("crtheap.exe inspect \"%s\"", file), exit_code, cause);
}

static void a_missing_file(void **state)
{
    (void)state;
    expect_refused(FOREIGN_NAME ".exe", 127, "no such file");
    make_folder("folder.exe");
    expect_refused("folder.exe", 127, "a folder");
}

static void a_file_that_is_not_pe(void **state)
{
    (void)state;
    write_text_file("empty.exe", "");
    expect_refused("empty.exe", 126, "not a Windows program");
    write_text_file("script.bat", "@echo started\r\n");
    expect_refused("script.bat", 126, "not a Windows program");
}

static void a_truncated_file(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    write_file("cut.exe", file.bytes, file.image.sections[1].raw_offset + 1);
    expect_refused("cut.exe", 126, "the file is truncated");
}

static void damaged_tables(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    pe_set_directory(&file.image, PE_DIRECTORY_IMPORT, (pe_directory){INT32_MAX, UINT32_MAX});
    write_file("damaged.exe", file.bytes, file.size);
    expect_refused("damaged.exe", 126, "the import table is damaged");
    ((pe_file_header *)file.image.file)->section_count = UINT16_MAX;
    write_file("damaged.exe", file.bytes, file.size);
    expect_refused("damaged.exe", 126, "the PE headers are damaged");
}

static void a_dll(void **state)
{
    (void)state;
    expect_refused_as_program(bin_path("command_early.dll"), 124, "a DLL");
}

static void a_dotnet_only_image(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    const pe_section *section = file.image.sections;
    *(pe_clr_header *)(file.bytes + section->raw_offset) = (pe_clr_header){.flags = PE_CLR_IL_ONLY};
    pe_set_directory(&file.image, PE_DIRECTORY_CLR, (pe_directory){section->rva, sizeof(IMAGE_COR20_HEADER)});
    write_file("managed.exe", file.bytes, file.size);
    expect_refused("managed.exe", 124, "a .NET-only image");
}

static void an_arm_image(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    ((pe_file_header *)file.image.file)->machine = file.image.is_64 ? PE_MACHINE_ARM64 : PE_MACHINE_ARMNT;
    write_file("arm.exe", file.bytes, file.size);
    expect_refused("arm.exe", 124, "an ARM image");
}

static void a_missing_or_wrong_crtheap_dll(void **state)
{
    (void)state;
    const char *command = place(bin_path("crtheap.exe"), "alone");
    size_t files = count_files(".");
    expect_refusal(run_command("%s run \"%s\"", command, subject()), 123, "crtheap.dll is missing");
    expect_refusal(run_command("%s patch \"%s\" -o out.exe", command, subject()), 123,
                   "crtheap.dll is missing");
    assert_int_equal(count_files("."), files);
    copy_file(bin_path("command_early.dll"), "alone\\crtheap.dll");
    expect_refusal(run_command("%s run \"%s\"", command, subject()), 123, "not crtheap's " OWN " DLL");
}

static void a_missing_other_architecture(void **state)
{
    (void)state;
    const char *program = other_bin_path("command_subject.exe");
    /* Unlike any folder of the other architecture's run of this test, which the search would reach. */
    const char *folder = formatted("half%d", (int)sizeof(void *));
    const char *command = place(bin_path("crtheap.exe"), formatted("%s\\" OWN, folder));
    expect_refusal(run_command("%s run \"%s\"", command, program), 123,
                   "the " OTHER " crtheap.dll is missing");
    place(other_bin_path("crtheap.dll"), formatted("%s\\" OTHER, folder));
    struct run run = run_command("%s run \"%s\"", command, program);
    if (sizeof(void *) == 8)
        expect_output(run, "x86 ours");
    else
        expect_refusal(run, 123, "the x64 crtheap.exe is missing");
}

static void a_bad_command_line(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", "no command"},
        {"rnu app.exe", "unknown command 'rnu'"},
        {"--verison", "unknown option '--verison'"},
        {"run --stat app.exe", "unknown option '--stat'"},
        {"run --leaks=all app.exe", "'--leaks' does not apply"},
        {"run --stats --", "no program"},
        {"run \"\"", "no program"},
        {"patch app.exe", "add -o FILE"},
        {"patch app.exe -o", "no value for --output"},
        {"inspect a.exe \"b\n\\\"c\"\"\\\\\"", "unexpected argument 'b?\"c\"\\'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(run_command("crtheap.exe %s", cases[i][0]), 2, cases[i][1]);
}

static void a_bad_variable(void **state)
{
    (void)state;
    const struct run_options bad = {.environment =
                                        (const char *[]){"CRTHEAP_OPTIONS=stats leaks=some", NULL}};
    expect_refusal(run_command_with(&bad, "crtheap.exe run \"%s\"", subject()), 2,
                   "CRTHEAP_OPTIONS: bad value 'some' for --leaks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_file),
        cmocka_unit_test(a_file_that_is_not_pe),
        cmocka_unit_test(a_truncated_file),
        cmocka_unit_test(damaged_tables),
        cmocka_unit_test(a_dll),
        cmocka_unit_test(a_dotnet_only_image),
        cmocka_unit_test(an_arm_image),
        cmocka_unit_test(a_missing_or_wrong_crtheap_dll),
        cmocka_unit_test(a_missing_other_architecture),
        cmocka_unit_test(a_bad_command_line),
        cmocka_unit_test(a_bad_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
