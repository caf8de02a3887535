#include "fixtures.h"

#include "pe/imports.h"

char *other_bin_path(const char *name)
{
    char *path = bin_path(name);
    char *last = NULL;
    for (char *match = strstr(path, OWN); match; match = strstr(match + 1, OWN))
        last = match;
    if (last)
        memcpy(last, OTHER, sizeof OTHER - 1);
    if (!last || !file_exists(path)) {
        print_message("build the " OTHER " preset too: %s is missing\n", path);
        skip();
    }
    return path;
}

char *place(const char *file, const char *folder)
{
    const char *name = file + strlen(file);
    while (name > file && !strchr("\\/", name[-1]))
        name--;
    char *path = formatted("%s\\%s", folder, name);
    for (const char *end = strchr(path, '\\'); end; end = strchr(end + 1, '\\'))
        CreateDirectoryW(to_utf16(formatted("%.*s", (int)(end - path), path)), NULL);
    copy_file(file, path);
    return path;
}

struct edited load_image(const char *path)
{
    struct edited file;
    file.bytes = (uint8_t *)read_file(path, &file.size);
    assert_int_equal(pe_open(&file.image, file.bytes, file.size, PE_LAYOUT_FILE), PE_OK);
    return file;
}

void rename_import(const struct edited *file, const char *from, const char *to)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, &file->image, PE_IMPORTS_STATIC);
    do
        assert_true(pe_next_dll(&walk));
    while (!pe_names_dll(walk.dll, from));
    assert_true(strlen(to) <= strlen(from));
    memcpy((char *)walk.dll, to, strlen(to) + 1);
}

void expect_output(struct run run, const char *output)
{
    assert_exit_code(run, 0);
    assert_string_equal(run.err, "");
    assert_string_equal(run.out, output);
}

void expect_refusal(struct run run, unsigned exit_code, const char *cause)
{
    assert_exit_code(run, exit_code);
    assert_contains(run.err, cause);
    assert_ptr_equal(strstr(run.err, "crtheap: "), run.err);
    assert_ptr_equal(strchr(run.err, '\n'), run.err + strlen(run.err) - 1);
    assert_string_equal(run.out, "");
}

size_t count_files(const char *folder)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(to_utf16(formatted("%s\\*", folder)), &entry);
    assert_true(search != INVALID_HANDLE_VALUE);
    size_t count = 0;
    do
        count += !(entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    while (FindNextFileW(search, &entry));
    FindClose(search);
    return count;
}
