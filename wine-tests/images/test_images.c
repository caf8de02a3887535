/* The headers and tables of what ships. They are read here without crt/pe, so that its faults cannot hide
 * theirs. */
#include "support/files.h"
#include "support/memory.h"
#include "support/test.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char *const heap_dlls[] = {"crtheap.dll", "crtheapd.dll"};
static const char *const images[] = {"crtheap.dll", "crtheapd.dll", "crtheap.exe"};

static char *map(const char *name)
{
    HMODULE image = LoadLibraryExW(to_utf16(bin_path(name)), NULL, DONT_RESOLVE_DLL_REFERENCES);
    assert_non_null(image);
    return (char *)image;
}

static IMAGE_NT_HEADERS *headers_of(char *image)
{
    return (IMAGE_NT_HEADERS *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew);
}

static void *directory_of(char *image, int entry)
{
    DWORD offset = headers_of(image)->OptionalHeader.DataDirectory[entry].VirtualAddress;
    return offset ? image + offset : NULL;
}

static IMAGE_EXPORT_DIRECTORY *exports_of(char *image)
{
    return directory_of(image, IMAGE_DIRECTORY_ENTRY_EXPORT);
}

static const char *export_name(char *image, DWORD index)
{
    return image + ((DWORD *)(image + exports_of(image)->AddressOfNames))[index];
}

static void images_have_aslr_and_dep(void **state)
{
    (void)state;
    WORD wanted = IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE | IMAGE_DLLCHARACTERISTICS_NX_COMPAT;
#ifdef _WIN64
    wanted |= IMAGE_DLLCHARACTERISTICS_HIGH_ENTROPY_VA;
#endif
    for (size_t i = 0; i < COUNT(images); i++) {
        char *image = map(images[i]);
        assert_int_equal(headers_of(image)->OptionalHeader.DllCharacteristics & wanted, wanted);
        assert_non_null(directory_of(image, IMAGE_DIRECTORY_ENTRY_BASERELOC));
    }
}

static void no_section_is_writable_and_executable(void **state)
{
    (void)state;
    const DWORD both = IMAGE_SCN_MEM_WRITE | IMAGE_SCN_MEM_EXECUTE;
    for (size_t i = 0; i < COUNT(images); i++) {
        IMAGE_NT_HEADERS *headers = headers_of(map(images[i]));
        for (WORD section = 0; section < headers->FileHeader.NumberOfSections; section++)
            assert_int_not_equal(IMAGE_FIRST_SECTION(headers)[section].Characteristics & both, both);
    }
}

/* Windows refuses an image with a hole between its sections, as stripping can leave. Wine does not. */
static void stripped_images_have_adjacent_sections(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(images); i++) {
        IMAGE_NT_HEADERS *headers =
            headers_of(read_file(bin_path(formatted("..\\stripped\\%s", images[i])), NULL));
        const DWORD mask = headers->OptionalHeader.SectionAlignment - 1;
        DWORD end = (headers->OptionalHeader.SizeOfHeaders + mask) & ~mask;
        for (WORD section = 0; section < headers->FileHeader.NumberOfSections; section++) {
            assert_int_equal(IMAGE_FIRST_SECTION(headers)[section].VirtualAddress, end);
            end += (IMAGE_FIRST_SECTION(headers)[section].Misc.VirtualSize + mask) & ~mask;
        }
        assert_int_equal(headers->OptionalHeader.SizeOfImage, end);
    }
}

/* On x86, Windows refuses a handler in an image marked NO_SEH, or missing from its SafeSEH table. */
static void windows_may_run_our_exception_handlers(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(heap_dlls); i++) {
        char *image = map(heap_dlls[i]);
        assert_false(headers_of(image)->OptionalHeader.DllCharacteristics & IMAGE_DLLCHARACTERISTICS_NO_SEH);
#ifdef _WIN64
        assert_non_null(directory_of(image, IMAGE_DIRECTORY_ENTRY_EXCEPTION));
#else
        assert_null(directory_of(image, IMAGE_DIRECTORY_ENTRY_LOAD_CONFIG));
#endif
    }
}

static void heap_dlls_have_static_tls_and_ordinal_one(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(heap_dlls); i++) {
        char *image = map(heap_dlls[i]);
        IMAGE_TLS_DIRECTORY *tls = directory_of(image, IMAGE_DIRECTORY_ENTRY_TLS);
        assert_non_null(tls);
        assert_true(tls->EndAddressOfRawData > tls->StartAddressOfRawData);
        assert_non_null(GetProcAddress((HMODULE)image, MAKEINTRESOURCEA(1)));
    }
}

static void heap_dlls_import_only_kernel32_and_ntdll(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(heap_dlls); i++) {
        char *image = map(heap_dlls[i]);
        for (IMAGE_IMPORT_DESCRIPTOR *dll = directory_of(image, IMAGE_DIRECTORY_ENTRY_IMPORT); dll->Name;
             dll++) {
            const char *name = image + dll->Name;
            if (lstrcmpiA(name, "kernel32.dll") != 0 && lstrcmpiA(name, "ntdll.dll") != 0)
                fail_msg("%s imports %s", heap_dlls[i], name);
        }
    }
}

/* The table rows of a page between two headings. */
static char *documented(const char *page, const char *from, const char *to)
{
    char *start = strstr(read_file(source_path(page), NULL), from);
    assert_non_null(start);
    char *end = strstr(start, to);
    assert_non_null(end);
    *end = '\0';
    char *rows = formatted("%s", "");
    for (char *line = strtok(start, "\n"); line; line = strtok(NULL, "\n")) {
        if (line[0] == '|')
            rows = formatted("%s%s\n", rows, line);
    }
    return rows;
}

/* The pages name each C export in backquotes, and describe the decorated ones, which are counted. */
static void assert_exports(const char *dll, const char *rows, DWORD expected_decorated)
{
    char *image = map(dll);
    DWORD decorated = 0;
    assert_int_equal(exports_of(image)->NumberOfFunctions, exports_of(image)->NumberOfNames);
    for (DWORD i = 0; i < exports_of(image)->NumberOfNames; i++) {
        const char *name = export_name(image, i);
        if (name[0] == '?')
            decorated++;
        else if (!strstr(rows, formatted("`%s`", name)))
            fail_msg("%s exports %s, which is not documented", dll, name);
    }
    assert_int_equal(decorated, expected_decorated);

    for (const char *quote = strchr(rows, '`'); quote; quote = strchr(strchr(quote + 1, '`') + 1, '`')) {
        char *name = formatted("%.*s", (int)strcspn(quote + 1, "`"), quote + 1);
        bool is_c_name = !strpbrk(name, " ([.") && strcmp(name, "new") != 0;
        if (is_c_name && !GetProcAddress((HMODULE)image, name))
            fail_msg("%s lacks %s, which is documented", dll, name);
    }
}

static void exports_are_exactly_those_documented(void **state)
{
    (void)state;
    enum { OPERATORS = 20, REST_OF_NEW = 3, HANDLER_AND_MODE = 5, DEBUG_OPERATORS = 8 };
    const DWORD decorated = OPERATORS + REST_OF_NEW + HANDLER_AND_MODE;
    const char *release = documented("docs/exports.md", "## C functions", "## g++");
    const char *debug = documented("docs/crtdbg.md", "## Functions", "\n## ");
    assert_exports("crtheap.dll", release, decorated);
    assert_exports("crtheapd.dll", formatted("%s%s", release, debug), decorated + DEBUG_OPERATORS);
}

/* Wine starts a program whose imports are misspelled, so each is looked up. */
static void assert_imports_every_export(const char *program)
{
    char *heap = map("crtheap.dll");
    char *image = map(program);
    DWORD found = 0;
    for (IMAGE_IMPORT_DESCRIPTOR *dll = directory_of(image, IMAGE_DIRECTORY_ENTRY_IMPORT); dll->Name; dll++) {
        if (strcmp(image + dll->Name, "crtheap.dll") != 0)
            continue;
        for (ULONG_PTR *slot = (ULONG_PTR *)(image + dll->OriginalFirstThunk); *slot; slot++, found++) {
            const char *name = image + *slot + offsetof(IMAGE_IMPORT_BY_NAME, Name);
            if (!GetProcAddress((HMODULE)heap, name))
                fail_msg("%s imports %s, which is not exported", program, name);
        }
    }
    assert_int_equal(found, exports_of(heap)->NumberOfNames);
}

static void the_import_library_serves_both_kinds_of_linker(void **state)
{
    (void)state;
    assert_imports_every_export("imports_all_msvc.exe");
    assert_imports_every_export("imports_all_mingw.exe");
}

static const char *supplier_of(char *image, const char *function)
{
    for (IMAGE_IMPORT_DESCRIPTOR *dll = directory_of(image, IMAGE_DIRECTORY_ENTRY_IMPORT); dll->Name; dll++) {
        for (ULONG_PTR *slot = (ULONG_PTR *)(image + dll->OriginalFirstThunk); *slot; slot++) {
            if (strcmp(image + *slot + offsetof(IMAGE_IMPORT_BY_NAME, Name), function) == 0)
                return image + dll->Name;
        }
    }
    return "nothing";
}

static void a_program_that_names_no_function_still_uses_one_heap(void **state)
{
    (void)state;
    static const char *const functions[] = {"malloc", "calloc", "realloc", "free"};
    for (size_t i = 0; i < COUNT(functions); i++)
        assert_string_equal(supplier_of(map("imports_unasked.exe"), functions[i]), "crtheap.dll");
}

static const char *version_string(const char *image, const char *key)
{
    wchar_t *path = to_utf16(bin_path(image));
    DWORD size = GetFileVersionInfoSizeW(path, NULL);
    void *resource = lasting_zeroed(size);
    assert_true(GetFileVersionInfoW(path, 0, size, resource));
    void *value;
    UINT length;
    assert_true(VerQueryValueW(resource, to_utf16(formatted("\\StringFileInfo\\040904B0\\%s", key)), &value,
                               &length));
    return to_utf8(value);
}

static void images_have_version_resources(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(images); i++) {
        assert_string_equal(version_string(images[i], "FileVersion"), EXPECTED_VERSION);
        assert_string_equal(version_string(images[i], "OriginalFilename"), images[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_have_aslr_and_dep),
        cmocka_unit_test(no_section_is_writable_and_executable),
        cmocka_unit_test(stripped_images_have_adjacent_sections),
        cmocka_unit_test(windows_may_run_our_exception_handlers),
        cmocka_unit_test(heap_dlls_have_static_tls_and_ordinal_one),
        cmocka_unit_test(heap_dlls_import_only_kernel32_and_ntdll),
        cmocka_unit_test(exports_are_exactly_those_documented),
        cmocka_unit_test(the_import_library_serves_both_kinds_of_linker),
        cmocka_unit_test(a_program_that_names_no_function_still_uses_one_heap),
        cmocka_unit_test(images_have_version_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
