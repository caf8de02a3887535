/* Programs of Microsoft's ABI: on crtheapd.dll, and on the stand-ins for the debug runtime. */
#include "pe/exports.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/runtime.h"
#include "support/test.h"

static const char *stand_in(const char *name)
{
    return bin_path(formatted("debug-runtime/%s", name));
}

static void copy_stand_ins_here(void)
{
    copy_file(stand_in("crtheapd.dll"), "crtheapd.dll");
    copy_file(stand_in("ucrtbased.dll"), "ucrtbased.dll");
    copy_file(stand_in("vcruntime140d.dll"), "vcruntime140d.dll");
}

static void the_debug_operators_name_their_blocks(void **state)
{
    (void)state;
    struct run run = run_command("crtdbg_msvc.exe");
    assert_string_equal(run.out,
                        "4:1 4:3 1:2 1:4 thrown thrown thrown thrown bad_alloc thrown thrown thrown clean");
    assert_contains(run.err, "by new[] but released by delete.\n\nMemory allocated at a.cpp(10).\n");
    assert_exit_code(run, 0xC0000374);
}

static void an_mdd_program_runs_on_the_stand_ins(void **state)
{
    (void)state;
    copy_stand_ins_here();
    copy_file(bin_path("crtdbg_mdd.exe"), "program.exe");
    struct run run = run_command(".\\program.exe");
    assert_exit_code(run, 0);
    assert_contains(run.out, on_microsoft_runtime() ? "Microsoft's" : "Wine's");
    assert_contains(run.out, "ok errno");
    assert_lacks(run.out, "FAILED");
    assert_contains(run.err, "Detected memory leaks!\n");
    assert_string_equal(strstr(run.err, " bytes long"),
                        " bytes long.\n Data: <lost > 6C 6F 73 74 00 \nObject dump complete.\n");
}

/* Wine's DLLs list a few names that Microsoft's lack, so only Microsoft's must be matched in full. */
static void assert_covers(const char *debug_dll, const char *release_dll, const char *a_name)
{
    HMODULE debug = LoadLibraryExA(stand_in(debug_dll), NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    HMODULE release = LoadLibraryA(release_dll);
    assert_non_null(debug);
    assert_ptr_equal(GetProcAddress(debug, a_name), GetProcAddress(release, a_name));
    if (!on_microsoft_runtime())
        return;
    pe_image image;
    assert_int_equal(pe_open_module(&image, release), PE_OK);
    const IMAGE_EXPORT_DIRECTORY *exports =
        pe_records(&image, pe_get_directory(&image, PE_DIRECTORY_EXPORT).rva, 1, sizeof *exports);
    const DWORD *names = pe_records(&image, exports->AddressOfNames, exports->NumberOfNames, sizeof *names);
    for (DWORD i = 0; i < exports->NumberOfNames; i++)
        if (!GetProcAddress(debug, (const char *)release + names[i]))
            fail_msg("%s lacks %s", debug_dll, (const char *)release + names[i]);
}

static void the_stand_ins_have_every_name_of_the_release_runtime(void **state)
{
    (void)state;
    assert_expected_runtime("ucrtbase.dll");
    assert_covers("ucrtbased.dll", "ucrtbase.dll", "fopen");
    assert_covers("vcruntime140d.dll", "vcruntime140.dll", "__RTtypeid");
    if (sizeof(void *) == 8)
        assert_covers("vcruntime140_1d.dll", "vcruntime140_1.dll", "__CxxFrameHandler4");
    HMODULE debug = GetModuleHandleA("ucrtbased.dll"), heap = GetModuleHandleA("crtheapd.dll");
    assert_ptr_equal(GetProcAddress(debug, "_o_malloc"), GetProcAddress(heap, "malloc"));
    assert_ptr_equal(GetProcAddress(debug, "_chvalidator"), GetProcAddress(heap, "_chvalidator"));
}

#ifdef _WIN64
/* The API sets' names are long, so the first two make room for the new names. */
static void copy_with_debug_imports(const char *name)
{
    size_t size;
    char *bytes = read_file(microsoft_path(name), &size);
    pe_image image;
    assert_int_equal(pe_open(&image, bytes, size, PE_LAYOUT_FILE), PE_OK);
    IMAGE_IMPORT_DESCRIPTOR *import =
        (void *)pe_records(&image, pe_get_directory(&image, PE_DIRECTORY_IMPORT).rva, 1, sizeof *import);
    static const char *const new_names[] = {"ucrtbased.dll", "vcruntime140d.dll"};
    DWORD new_rvas[ARRAYSIZE(new_names)] = {0};
    size_t written = 0;
    IMAGE_IMPORT_DESCRIPTOR *vcruntime = NULL;
    for (; import->Name; import++) {
        char *dll = (char *)pe_records(&image, import->Name, 1, 1);
        if (_stricmp(dll, "vcruntime140.dll") == 0)
            vcruntime = import;
        if (strstr(dll, "api-ms-win-crt-") != dll)
            continue;
        if (written < ARRAYSIZE(new_names)) {
            strcpy(dll, new_names[written]);
            new_rvas[written++] = import->Name;
        }
        import->Name = new_rvas[0];
    }
    assert_true(vcruntime && written == ARRAYSIZE(new_names));
    vcruntime->Name = new_rvas[1]; // NOLINT(clang-analyzer-core.NullDereference): asserted above
    write_file(name, bytes, size);
}

static void cpython_runs_on_the_stand_ins(void **state)
{
    (void)state;
    if (!getenv("CRTHEAP_TEST_MICROSOFT") || !*getenv("CRTHEAP_TEST_MICROSOFT")) {
        print_message("Microsoft-built programs are missing: install micromamba and configure again\n");
        skip();
    }
    copy_stand_ins_here();
    copy_with_debug_imports("python.exe");
    copy_with_debug_imports("python314.dll");
    copy_file(microsoft_path("zlib.dll"), "zlib.dll");
    copy_file(microsoft_path("Library/bin/ffi-8.dll"), "ffi-8.dll");
    const char *environment[] = {"PYTHONMALLOC=malloc", formatted("PYTHONHOME=%s", microsoft_path("")), NULL};
    struct run run =
        run_command_with(&(struct run_options){.environment = environment}, ".\\python.exe -B \"%s\"",
                         source_path("wine-tests/crtdbg/on_stand_ins.py"));
    assert_exit_code(run, 0);
    assert_string_equal(run.out, "counted True\nsound 1\n");
    assert_string_equal(run.err, "");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_debug_operators_name_their_blocks),
        cmocka_unit_test(an_mdd_program_runs_on_the_stand_ins),
        cmocka_unit_test(the_stand_ins_have_every_name_of_the_release_runtime),
#ifdef _WIN64
        cmocka_unit_test(cpython_runs_on_the_stand_ins),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
