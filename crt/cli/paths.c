#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>

#include "cli/image_file.h"
#include "cli/output.h"
#include "pe/exports.h"
#include "pe/graft.h"

enum { LONGEST_PATH = 32768 };

wchar_t *full_path(const char *path)
{
    wchar_t *wide = widen(path);
    wchar_t *full = allocate_zeroed(LONGEST_PATH, sizeof *full);
    GetFullPathNameW(wide, LONGEST_PATH, full, NULL);
    free(wide);
    return full;
}

char *folder_of(const wchar_t *path)
{
    char *folder = narrow(path);
    char *last = strrchr(folder, '\\');
    if (last)
        *last = 0;
    return folder;
}

static wchar_t *file_in(const char *folder, const char *name)
{
    char *joined = folder ? format("%s\\%s", folder, name) : format("%s", name);
    wchar_t *path = full_path(joined);
    free(joined);
    if (pe_is_file(path))
        return path;
    free(path);
    return NULL;
}

static char *list_folders(const char *first)
{
    const wchar_t *variable = _wgetenv(L"PATH");
    char *rest = narrow(variable ? variable : L"");
    char *folders = format("%s;%s", first, rest);
    free(rest);
    return folders;
}

/* SearchPathW would stop at a folder of that name, and cannot try two spellings in each place. */
static wchar_t *search_either(const char *folders, const char *name, const char *other_name)
{
    char *list = list_folders(folders);
    wchar_t *path = NULL;
    for (char *folder = strtok(list, ";\""); folder && !path; folder = strtok(NULL, ";\"")) {
        path = file_in(folder, name);
        if (!path && other_name)
            path = file_in(folder, other_name);
    }
    free(list);
    return path;
}

wchar_t *search_path(const char *folders, const char *name)
{
    return search_either(folders, name, NULL);
}

wchar_t *find_program(const char *name)
{
    char *with_extension = format("%s.exe", name);
    wchar_t *path = strpbrk(name, "\\/:")
                        ? file_in(NULL, with_extension)
                        : search_either(".", with_extension, strchr(name, '.') ? name : NULL);
    free(with_extension);
    return path ? path : full_path(name);
}

int check_heap_dll(const wchar_t *path, bool is_64)
{
    struct image_file file;
    char *name = narrow(path);
    struct problem problem = open_image_file(&file, path, name);
    if (!problem.exit_code) {
        pe_export symbol;
        if (file.image.is_64 != is_64 || !pe_find_export(&file.image, PE_STARTUP_SYMBOL, &symbol))
            problem.cause = is_64 ? "not crtheap's x64 DLL" : "not crtheap's x86 DLL";
        close_image_file(&file);
    }
    int failure = problem.cause ? fail(EXIT_INCOMPLETE_INSTALL, "%s: %s", name, problem.cause) : 0;
    free(name);
    return failure;
}

int find_heap_dll(wchar_t path[PE_PATH_CAPACITY], const wchar_t *dll, bool is_64)
{
    if (pe_locate(path, dll, is_64))
        return check_heap_dll(path, is_64);
    if (is_64 == PE_THIS_IS_64)
        return fail(EXIT_INCOMPLETE_INSTALL, "%ls is missing: it belongs beside crtheap.exe", dll);
    return fail(EXIT_INCOMPLETE_INSTALL,
                "the %s %ls is missing: keep crtheap's x64 and x86 folders side by side",
                pe_architecture_name(is_64), dll);
}
