#include "cli/image_file.h"

#include "base/bits.h"
#include "cli/output.h"
#include "pe/imports.h"

#define FIRST_VIEW_SIZE (16 * MIB)

static const struct problem no_problem = {0, NULL};

static struct problem problem_of(pe_status status)
{
    switch (status) {
    case PE_OK:
        return no_problem;
    case PE_NOT_PE:
        return (struct problem){EXIT_BAD_IMAGE, "not a Windows program (it has no PE header)"};
    case PE_TRUNCATED:
        return (struct problem){EXIT_BAD_IMAGE, "the file is truncated"};
    default:
        return (struct problem){EXIT_BAD_IMAGE, "the PE headers are damaged"};
    }
}

/* A 32-bit command has no room to map all of a large installer, so the view grows only until it holds the
 * sections. */
static struct problem view_sections(struct image_file *file, HANDLE mapping)
{
    for (uint64_t wanted = FIRST_VIEW_SIZE;; wanted *= 2) {
        size_t size = (size_t)(wanted < file->size ? wanted : file->size);
        const void *view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
        if (!view)
            return (struct problem){EXIT_CANNOT_READ, last_error_text()};
        pe_status status = pe_open(&file->image, view, size, PE_LAYOUT_FILE);
        if (status != PE_TRUNCATED || size == file->size)
            return problem_of(status);
        UnmapViewOfFile(view);
        file->image.bytes = NULL;
    }
}

static struct problem map_image(struct image_file *file)
{
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file->handle, &size))
        return (struct problem){EXIT_CANNOT_READ, last_error_text()};
    file->size = (uint64_t)size.QuadPart;
    if (file->size == 0)
        return (struct problem){EXIT_BAD_IMAGE, "not a Windows program (the file is empty)"};

    HANDLE mapping = CreateFileMappingW(file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return (struct problem){EXIT_CANNOT_READ, last_error_text()};
    struct problem problem = view_sections(file, mapping);
    CloseHandle(mapping);
    return problem;
}

static struct problem explain_open_failure(const wchar_t *path)
{
    DWORD error = GetLastError();
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND)
        return (struct problem){EXIT_CANNOT_READ, "no such file"};
    const char *cause = last_error_text();
    DWORD attributes = GetFileAttributesW(path);
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
    return (struct problem){EXIT_CANNOT_READ, is_folder ? "a folder, not a file" : cause};
}

struct problem open_image_file(struct image_file *file, const wchar_t *path, const char *name)
{
    *file = (struct image_file){.name = name};
    file->handle =
        CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (file->handle == INVALID_HANDLE_VALUE)
        return explain_open_failure(path);
    struct problem problem = map_image(file);
    if (problem.exit_code)
        close_image_file(file);
    return problem;
}

void close_image_file(struct image_file *file)
{
    if (file->image.bytes)
        UnmapViewOfFile(file->image.bytes);
    CloseHandle(file->handle);
}

static bool is_arm(uint16_t machine)
{
    return machine == PE_MACHINE_ARM || machine == PE_MACHINE_THUMB || machine == PE_MACHINE_ARMNT ||
           machine == PE_MACHINE_ARM64 || machine == PE_MACHINE_ARM64EC || machine == PE_MACHINE_ARM64X;
}

static struct problem check_native(const pe_image *image)
{
    if (is_arm(image->file->machine))
        return (struct problem){EXIT_UNSUPPORTED, "an ARM image; crtheap supports x64 and x86"};
    if (pe_is_il_only(image))
        return (struct problem){EXIT_UNSUPPORTED, "a .NET-only image, which has no C heap of its own"};
    if (!pe_machine_is_supported(image))
        return (struct problem){EXIT_UNSUPPORTED, "built for a processor other than x64 or x86"};
    if (!pe_imports_are_sound(image))
        return (struct problem){EXIT_BAD_IMAGE, "the import table is damaged"};
    return no_problem;
}

static struct problem check_program(const pe_image *image)
{
    uint16_t subsystem = image->optional->subsystem;
    struct problem problem = check_native(image);
    if (problem.exit_code)
        return problem;
    if (pe_is_dll(image))
        return (struct problem){EXIT_UNSUPPORTED, "a DLL, not a program; name the program that loads it"};
    if (subsystem != PE_SUBSYSTEM_CONSOLE && subsystem != PE_SUBSYSTEM_GUI)
        return (struct problem){EXIT_UNSUPPORTED, "neither a console nor a GUI program"};
    if (!(image->file->characteristics & PE_FILE_EXECUTABLE) || image->directory_count <= PE_DIRECTORY_IMPORT)
        return problem_of(PE_MALFORMED);
    return no_problem;
}

static int open_checked(struct image_file *file, const wchar_t *path, const char *name,
                        struct problem (*check)(const pe_image *image))
{
    struct problem problem = open_image_file(file, path, name);
    if (!problem.exit_code) {
        problem = check(&file->image);
        if (problem.exit_code)
            close_image_file(file);
    }
    return problem.exit_code ? fail(problem.exit_code, "%s: %s", name, problem.cause) : 0;
}

int open_native_image(struct image_file *file, const wchar_t *path, const char *name)
{
    return open_checked(file, path, name, check_native);
}

int open_program(struct image_file *file, const wchar_t *path, const char *name)
{
    return open_checked(file, path, name, check_program);
}
