#include "fixtures.h"

#include <imagehlp.h>

static char *subject(void)
{
    return bin_path("command_subject.exe");
}

static struct run patch(const char *input, const char *output)
{
    return run_command("crtheap.exe patch \"%s\" -o \"%s\"", input, output);
}

static void patch_and_run(const char *input, const char *output)
{
    assert_exit_code(patch(input, output), 0);
    expect_output(run_command(".\\%s", output), OWN " ours");
}

static void expect_same_bytes(const char *path, const void *bytes, size_t size)
{
    size_t found_size;
    const char *found = read_file(path, &found_size);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, bytes, size);
}

static void save_with_trailer(const char *path, struct edited file, const void *trailer, size_t size)
{
    char *bytes = memcpy(lasting_zeroed(file.size + size), file.bytes, file.size);
    memcpy(bytes + file.size, trailer, size);
    write_file(path, bytes, file.size + size);
}

static void the_copy_loads_crtheap_first_and_the_input_is_untouched(void **state)
{
    (void)state;
    place(bin_path("command_early.dll"), FOREIGN_NAME);
    const char *input = place(bin_path("command_importer.exe"), FOREIGN_NAME);
    struct edited before = load_image(input);
    struct run run = patch(input, FOREIGN_NAME "/out.exe");
    expect_output(run, "Wrote " FOREIGN_NAME "/out.exe, and crtheap.dll beside it.\n");
    expect_output(run_command("\"" FOREIGN_NAME "\\out.exe\""), OWN " ours");
    expect_output(run_command("\"%s\"", input), OWN " theirs");
    expect_same_bytes(input, before.bytes, before.size);
    assert_int_equal(count_files(FOREIGN_NAME), 4);
}

static void it_patches_the_other_architecture(void **state)
{
    (void)state;
    make_folder("other");
    assert_exit_code(patch(other_bin_path("command_subject.exe"), "other\\out.exe"), 0);
    expect_output(run_command("other\\out.exe"), OTHER " ours");
    expect_refusal(patch(subject(), "other\\own.exe"), 123, "not crtheap's " OWN " DLL");
    assert_int_equal(count_files("other"), 2);
}

static void options_are_stored_in_the_copy(void **state)
{
    (void)state;
    const struct run_options quiet = {.environment = (const char *[]){"CRTHEAP_OPTIONS=stats=0", NULL}};
    const struct run_options bad = {.environment = (const char *[]){"CRTHEAP_OPTIONS=stat", NULL}};
    assert_exit_code(run_command("crtheap.exe patch --stats \"%s\" --output=stats.exe", subject()), 0);
    assert_contains(run_command(".\\stats.exe").err, "crtheap: ");
    expect_output(run_command_with(&quiet, ".\\stats.exe"), OWN " ours");
    expect_refusal(run_command_with(&bad, ".\\stats.exe"), 2, "CRTHEAP_OPTIONS: unknown option 'stat'");

    struct run again = run_command("crtheap.exe run stats.exe");
    assert_string_equal(again.out, OWN " ours");
    assert_contains(again.err, "crtheap: ");
}

static void trailing_data_is_kept_and_the_checksum_is_right(void **state)
{
    (void)state;
    enum { SIZE = 3 * 1024 * 1024 + 1 };
    uint8_t *trailer = lasting_zeroed(SIZE);
    for (size_t i = 0; i < SIZE; i++)
        trailer[i] = (uint8_t)(i % 251);
    save_with_trailer("trailed.exe", load_image(subject()), trailer, SIZE);
    patch_and_run("trailed.exe", "trailed-out.exe");

    struct edited copy = load_image("trailed-out.exe");
    assert_memory_equal(copy.bytes + copy.size - SIZE, trailer, SIZE);
    DWORD stored;
    DWORD computed;
    assert_int_equal(MapFileAndCheckSumA("trailed-out.exe", &stored, &computed), CHECKSUM_SUCCESS);
    assert_int_equal(stored, computed);
}

static void a_voided_signature_is_mentioned(void **state)
{
    (void)state;
    const char certificate[16] = "\x10\0\0\0\0\2\2\0pretend";
    struct edited file = load_image(subject());
    pe_set_directory(&file.image, PE_DIRECTORY_CERTIFICATE,
                     (pe_directory){(uint32_t)file.size, sizeof certificate});
    save_with_trailer("signed.exe", file, certificate, sizeof certificate);
    struct run run = patch("signed.exe", "signed-out.exe");
    assert_exit_code(run, 0);
    assert_contains(run.err, "the signature is void");
    expect_output(run_command(".\\signed-out.exe"), OWN " ours");
}

static void headers_with_no_spare_room_are_handled(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    uint8_t *spare = (uint8_t *)(file.image.sections + file.image.section_count);
    memset(spare, 'x', file.image.optional->headers_size - (size_t)(spare - file.bytes));
    write_file("full.exe", file.bytes, file.size);
    patch_and_run("full.exe", "full-out.exe");
}

static void a_program_with_no_directory_of_slots_works(void **state)
{
    (void)state;
    struct edited file = load_image(subject());
    pe_set_directory(&file.image, PE_DIRECTORY_IAT, (pe_directory){0, 0});
    write_file("old.exe", file.bytes, file.size);
    patch_and_run("old.exe", "old-out.exe");
    expect_output(run_command("crtheap.exe run old.exe"), OWN " ours");
}

static void a_patched_file_is_recognised(void **state)
{
    (void)state;
    patch_and_run(subject(), "once.exe");
    expect_refusal(patch("once.exe", "twice.exe"), 121, "already patched");
    assert_false(file_exists("twice.exe"));
}

static void the_input_is_never_the_output(void **state)
{
    (void)state;
    const char *input = place(subject(), "same");
    struct edited before = load_image(input);
    expect_refusal(patch(input, "SAME/../same/COMMAND_subject.exe"), 2, "is the input");
    expect_refusal(patch(input, "same/crtheap.dll"), 2, "cannot be called");
    expect_same_bytes(input, before.bytes, before.size);
    assert_int_equal(count_files("same"), 1);
}

static void a_failed_write_leaves_nothing(void **state)
{
    (void)state;
    expect_refusal(patch(subject(), "absent\\out.exe"), 122, "cannot write absent\\out.exe");
    make_folder("busy");
    write_text_file("busy\\out.exe", "old");
    HANDLE held = CreateFileW(L"busy\\out.exe", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    expect_refusal(patch(subject(), "busy\\out.exe"), 122, "cannot write busy\\out.exe");
    CloseHandle(held);
    expect_same_bytes("busy\\out.exe", "old", 3);
    assert_int_equal(count_files("busy"), 1);
    patch_and_run(subject(), "busy\\out.exe");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_copy_loads_crtheap_first_and_the_input_is_untouched),
        cmocka_unit_test(it_patches_the_other_architecture),
        cmocka_unit_test(options_are_stored_in_the_copy),
        cmocka_unit_test(trailing_data_is_kept_and_the_checksum_is_right),
        cmocka_unit_test(a_voided_signature_is_mentioned),
        cmocka_unit_test(headers_with_no_spare_room_are_handled),
        cmocka_unit_test(a_program_with_no_directory_of_slots_works),
        cmocka_unit_test(a_patched_file_is_recognised),
        cmocka_unit_test(the_input_is_never_the_output),
        cmocka_unit_test(a_failed_write_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
