#include <stdlib.h>

#include "fixtures.h"
#include "pe/imports.h"

#define SUBJECT "command_subject.exe"

enum { PATIENCE_MS = 30000 };

static int bring_subject(void **state)
{
    (void)state;
    place(bin_path(SUBJECT), ".");
    return 0;
}

static void our_dll_starts_before_any_other(void **state)
{
    (void)state;
    expect_output(run_command("command_importer.exe"), OWN " theirs");
    expect_output(run_command("crtheap.exe run -- \"%s\"", bin_path("command_importer.exe")), OWN " ours");
}

static void arguments_arrive_as_typed(void **state)
{
    (void)state;
    const char *lines[] = {
        SUBJECT " line",
        SUBJECT "  line \t\"a b\"  \"\" c\\\\\\\"d \"e\\\\\" \"f\"\"g\" %PATH% * ^& \"open ",
        SUBJECT " line --help -- --stats " FOREIGN_NAME,
        formatted(SUBJECT " line %030000d", 0),
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        expect_output(run_command("crtheap.exe run %s %s", i % 2 ? "--" : "", lines[i]), lines[i]);
}

static void streams_pass_through(void **state)
{
    (void)state;
    const char expected[] = "in\r\n\x1A\n\0\r\n\xFF";
    struct run run = run_command_with(&(struct run_options){.input = "in\r\n\x1A\n", .keep_crlf = true},
                                      "crtheap.exe run " SUBJECT " streams");
    assert_int_equal(run.out_size, sizeof expected - 1);
    assert_memory_equal(run.out, expected, run.out_size);
    assert_string_equal(run.err, "to stderr");
}

static void all_of_the_exit_code_passes_through(void **state)
{
    (void)state;
    assert_exit_code(run_command("crtheap.exe run " SUBJECT " exit 7"), 7);
    assert_exit_code(run_command("crtheap.exe run " SUBJECT " exit 0xC0001234"), 0xC0001234);
}

static void the_program_sees_its_own_headers(void **state)
{
    (void)state;
    expect_output(run_command("crtheap.exe run " SUBJECT " headers"), run_command(SUBJECT " headers").out);
}

static void flags_override_the_variable(void **state)
{
    (void)state;
    const struct run_options with_stats = {.environment = (const char *[]){"CRTHEAP_OPTIONS=stats", NULL}};
    assert_contains(run_command_with(&with_stats, "crtheap.exe run " SUBJECT).err, "crtheap: ");
    expect_output(run_command_with(&with_stats, "crtheap.exe run --stats=0 " SUBJECT), OWN " ours");
    expect_output(run_command("crtheap.exe run " SUBJECT " variable CRTHEAP_OPTIONS"), "(unset)");
}

/* On a console of its own, so that Ctrl-C reaches nothing else. */
static PROCESS_INFORMATION start_apart(const char *command, HANDLE output)
{
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output};
    PROCESS_INFORMATION process;
    SetConsoleCtrlHandler(NULL, FALSE);
    assert_true(CreateProcessW(NULL, to_utf16(command), NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL,
                               &startup, &process));
    return process;
}

static DWORD exit_code_apart(const char *command)
{
    DWORD code;
    HANDLE process = start_apart(command, NULL).hProcess;
    assert_int_equal(WaitForSingleObject(process, 2 * PATIENCE_MS), WAIT_OBJECT_0);
    assert_true(GetExitCodeProcess(process, &code));
    return code;
}

static void ctrl_c_is_left_to_the_program(void **state)
{
    (void)state;
    assert_int_equal(exit_code_apart("crtheap.exe run " SUBJECT " interrupt handled"), 42);
    DWORD unhandled = exit_code_apart(SUBJECT " interrupt");
    assert_int_not_equal(unhandled, 1);
    assert_int_equal(exit_code_apart("crtheap.exe run " SUBJECT " interrupt"), unhandled);
}

static HANDLE open_printed_process(const char *id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, strtoul(id, NULL, 10));
    assert_non_null(process);
    return process;
}

static void killing_the_command_ends_the_program(void **state)
{
    (void)state;
    HANDLE reader;
    HANDLE writer;
    assert_true(
        CreatePipe(&reader, &writer, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, 0));
    PROCESS_INFORMATION command = start_apart("crtheap.exe run " SUBJECT " linger", writer);
    CloseHandle(writer);
    char id[16] = "";
    DWORD size;
    assert_true(ReadFile(reader, id, sizeof id - 1, &size, NULL));
    HANDLE program = open_printed_process(id);
    TerminateProcess(command.hProcess, 1);
    assert_int_equal(WaitForSingleObject(program, PATIENCE_MS / 2), WAIT_OBJECT_0);
}

static void what_the_program_leaves_running_lives_on(void **state)
{
    (void)state;
    HANDLE daemon =
        open_printed_process(run_command("crtheap.exe run " SUBJECT " leave \"" SUBJECT " linger\"").out);
    DWORD outcome = WaitForSingleObject(daemon, 200);
    TerminateProcess(daemon, 0);
    assert_int_equal(outcome, WAIT_TIMEOUT);
}

static void it_starts_the_other_architecture(void **state)
{
    (void)state;
    const char *program = other_bin_path(SUBJECT);
    expect_output(run_command("crtheap.exe run \"%s\"", program), OTHER " ours");
    assert_exit_code(run_command("crtheap.exe run \"%s\" exit 9", program), 9);
    assert_contains(run_command("crtheap.exe run --stats \"%s\"", program).err, "crtheap: ");
}

static void children_of_either_architecture_follow_on_request(void **state)
{
    (void)state;
    const char *other = other_bin_path(SUBJECT);
    expect_output(run_command("crtheap.exe run " SUBJECT " child " SUBJECT), OWN " theirs");
    expect_output(run_command("crtheap.exe run --children " SUBJECT " child " SUBJECT), OWN " ours");
    expect_output(run_command("crtheap.exe run --children " SUBJECT " child \"\\\"%s\\\" child .\\" SUBJECT
                              "\"",
                              other),
                  OWN " ours");
}

static void the_command_can_run_itself(void **state)
{
    (void)state;
    expect_output(run_command("crtheap.exe run --children \"%s\" run " SUBJECT, bin_path("crtheap.exe")),
                  OWN " ours");
}

static void the_program_may_have_any_name(void **state)
{
    (void)state;
    const char *path = place(SUBJECT, FOREIGN_NAME);
    expect_output(run_command("crtheap.exe run \"%s\" line", path), formatted("\"%s\" line", path));
    expect_output(run_command("crtheap.exe run \"" FOREIGN_NAME "\"/command_subject"), OWN " ours");
    copy_file(SUBJECT, "-dash.exe");
    expect_output(run_command("crtheap.exe run -- -dash.exe"), OWN " ours");
}

static char *install_both(const char *folder)
{
    place(other_bin_path("crtheap.dll"), formatted("%s\\crtheap-" OTHER "\\crtheap-" OTHER "\\bin", folder));
    place(other_bin_path("crtheap.exe"), formatted("%s\\crtheap-" OTHER "\\crtheap-" OTHER "\\bin", folder));
    place(bin_path("crtheap.dll"), formatted("%s\\crtheap-" OWN "\\crtheap-" OWN "\\bin", folder));
    return place(bin_path("crtheap.exe"), formatted("%s\\crtheap-" OWN "\\crtheap-" OWN "\\bin", folder));
}

static void our_own_folder_may_have_any_name(void **state)
{
    (void)state;
    const char *folders[] = {"with space", "caf\xC3\xA9", FOREIGN_NAME};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        const char *command = install_both(folders[i]);
        expect_output(run_command("\"%s\" run " SUBJECT, command), OWN " ours");
        expect_output(run_command("\"%s\" run \"%s\"", command, other_bin_path(SUBJECT)), OTHER " ours");
    }
}

/* Under Wine that is a Unix path. */
static char *path_with_slashes(const char *file)
{
    char *(*unix_name)(const wchar_t *) = (char *(*)(const wchar_t *))(void *)GetProcAddress(
        GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name");
    char *path = unix_name ? unix_name(to_utf16(file)) : to_utf8(_wfullpath(NULL, to_utf16(file), 0));
    for (char *separator; (separator = strchr(path, '\\'));)
        *separator = '/';
    return path;
}

static void paths_may_have_slashes(void **state)
{
    (void)state;
    const char *path = path_with_slashes(place(SUBJECT, "slashes " FOREIGN_NAME));
    expect_output(run_command_with(&(struct run_options){.folder = "C:\\"}, "crtheap.exe run \"%s\"", path),
                  OWN " ours");
}

static void the_command_starts_lightly_and_unelevated(void **state)
{
    (void)state;
    struct edited command = load_image(bin_path("crtheap.exe"));
    pe_import_walk walk;
    pe_walk_imports(&walk, &command.image, PE_IMPORTS_STATIC);
    while (pe_next_dll(&walk))
        assert_false(pe_names_dll(walk.dll, "dbghelp.dll"));

    HMODULE file = LoadLibraryExW(to_utf16(bin_path("crtheap.exe")), NULL, LOAD_LIBRARY_AS_DATAFILE);
    HRSRC manifest = FindResourceA(file, CREATEPROCESS_MANIFEST_RESOURCE_ID, RT_MANIFEST);
    assert_non_null(manifest);
    const char *text = LockResource(LoadResource(file, manifest));
    assert_contains(formatted("%.*s", (int)SizeofResource(file, manifest), text), "level=\"asInvoker\"");
}

static void a_large_installer_starts(void **state)
{
    (void)state;
    enum { SECTION_SIZE = 40 << 20, FILE_SIZE = 1500 << 20 };
    struct edited file = load_image(SUBJECT);
    pe_section *last = (pe_section *)&file.image.sections[file.image.section_count - 1];
    last->raw_size = last->virtual_size = SECTION_SIZE;
    ((pe_optional_header *)file.image.optional)->image_size = last->rva + SECTION_SIZE;
    write_file("large.exe", file.bytes, file.size);
    HANDLE handle = CreateFileW(L"large.exe", GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    SetFilePointer(handle, FILE_SIZE, NULL, FILE_BEGIN);
    assert_true(SetEndOfFile(handle) && CloseHandle(handle));
    struct run run = run_command("crtheap.exe run large.exe");
    DeleteFileW(L"large.exe");
    expect_output(run, OWN " ours");
}

static void a_bare_name_is_looked_for_on_path(void **state)
{
    (void)state;
    make_folder("tools");
    make_folder("tool3.1.exe");
    copy_file(SUBJECT, "tools\\tool3.1.exe");
    const struct run_options on_path = {.environment = (const char *[]){"PATH=absent;;\"tools\"", NULL}};
    expect_output(run_command_with(&on_path, "crtheap.exe run tool3.1 line"), "tool3.1 line");
    expect_output(run_command_with(&on_path, "crtheap.exe run tool3.1.exe"), OWN " ours");
    expect_refusal(run_command("crtheap.exe run tool3.1"), 127, "no such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_dll_starts_before_any_other),
        cmocka_unit_test(arguments_arrive_as_typed),
        cmocka_unit_test(streams_pass_through),
        cmocka_unit_test(all_of_the_exit_code_passes_through),
        cmocka_unit_test(the_program_sees_its_own_headers),
        cmocka_unit_test(flags_override_the_variable),
        cmocka_unit_test(ctrl_c_is_left_to_the_program),
        cmocka_unit_test(killing_the_command_ends_the_program),
        cmocka_unit_test(what_the_program_leaves_running_lives_on),
        cmocka_unit_test(it_starts_the_other_architecture),
        cmocka_unit_test(children_of_either_architecture_follow_on_request),
        cmocka_unit_test(the_command_can_run_itself),
        cmocka_unit_test(the_program_may_have_any_name),
        cmocka_unit_test(our_own_folder_may_have_any_name),
        cmocka_unit_test(paths_may_have_slashes),
        cmocka_unit_test(the_command_starts_lightly_and_unelevated),
        cmocka_unit_test(a_large_installer_starts),
        cmocka_unit_test(a_bare_name_is_looked_for_on_path),
    };
    return cmocka_run_group_tests(tests, bring_subject, NULL);
}
