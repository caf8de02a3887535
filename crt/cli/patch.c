/* crtheap patch: a copy of a program that loads crtheap.dll by itself. */
#include "pe/patch.h"

#include <stdlib.h>

#include "base/bits.h"
#include "cli/commands.h"
#include "cli/image_file.h"
#include "cli/launch.h"
#include "cli/new_file.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "pe/imports.h"

#define HEAP_DLL "crtheap.dll"
#define CHUNK_SIZE MIB

/* A file being written from start to end. */
struct copy {
    struct new_file file;
    uint64_t size;
    uint16_t sum;
};

static bool append(struct copy *copy, const void *bytes, size_t size)
{
    copy->sum = pe_add_to_checksum(copy->sum, bytes, size);
    copy->size += size;
    return new_file_write(&copy->file, bytes, size, copy->size - size);
}

static bool append_rest(struct copy *copy, HANDLE source, uint32_t offset)
{
    uint8_t *chunk = allocate_zeroed(CHUNK_SIZE, 1);
    DWORD size = 0;
    bool copied = SetFilePointerEx(source, (LARGE_INTEGER){.QuadPart = offset}, NULL, FILE_BEGIN);
    do
        copied = copied && ReadFile(source, chunk, CHUNK_SIZE, &size, NULL) && append(copy, chunk, size);
    while (copied && size != 0);
    free(chunk);
    return copied;
}

static bool write_patched(struct copy *copy, const pe_patch *patch, HANDLE original)
{
    uint8_t *head = allocate_zeroed(patch->head_size, 1);
    pe_write_patch(patch, head);
    bool written =
        append(copy, head, patch->head_size) && append_rest(copy, original, patch->trailing_offset);
    free(head);
    uint32_t checksum = copy->sum + (uint32_t)copy->size;
    return written && new_file_write(&copy->file, &checksum, sizeof checksum, patch->checksum_offset);
}

static bool copy_dll(const wchar_t *source_path, const char *path)
{
    struct image_file source;
    if (open_image_file(&source, source_path, HEAP_DLL).exit_code)
        return false;
    struct copy copy = {0};
    bool written = new_file_create(&copy.file, path) && append_rest(&copy, source.handle, 0);
    close_image_file(&source);
    return new_file_finish(&copy.file, written);
}

/* The copy finds the DLL by the loader's usual search, so one goes beside it. */
struct dll_beside {
    wchar_t source[PE_PATH_CAPACITY];
    char *name;
    wchar_t *path;
    bool is_needed; /* none is there yet */
};

static int plan_dll(struct dll_beside *dll, const wchar_t *output, bool is_64)
{
    char *folder = folder_of(output);
    dll->name = format("%s\\" HEAP_DLL, folder);
    dll->path = widen(dll->name);
    free(folder);
    if (lstrcmpiW(dll->path, output) == 0)
        return fail(EXIT_USAGE, "the copy cannot be called " HEAP_DLL);
    dll->is_needed = !pe_is_file(dll->path);
    return dll->is_needed ? find_heap_dll(dll->source, L"" HEAP_DLL, is_64)
                          : check_heap_dll(dll->path, is_64);
}

static int write_both(const pe_patch *patch, HANDLE original, const char *output,
                      const struct dll_beside *dll)
{
    struct copy copy = {0};
    bool written = new_file_create(&copy.file, output) && write_patched(&copy, patch, original);
    bool adds_dll = written && dll->is_needed;
    if (adds_dll && !copy_dll(dll->source, dll->name)) {
        new_file_finish(&copy.file, false);
        return fail(EXIT_CANNOT_WRITE, "cannot write %s: %s", dll->name, last_error_text());
    }
    if (new_file_finish(&copy.file, written))
        return 0;
    const char *cause = last_error_text();
    if (adds_dll)
        DeleteFileW(dll->path);
    return fail(EXIT_CANNOT_WRITE, "cannot write %s: %s", output, cause);
}

static bool is_same_file(HANDLE file, const wchar_t *path)
{
    HANDLE other = CreateFileW(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                               OPEN_EXISTING, 0, NULL);
    if (other == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION a;
    BY_HANDLE_FILE_INFORMATION b;
    bool differs = GetFileInformationByHandle(file, &a) && GetFileInformationByHandle(other, &b) &&
                   (a.dwVolumeSerialNumber != b.dwVolumeSerialNumber ||
                    a.nFileIndexHigh != b.nFileIndexHigh || a.nFileIndexLow != b.nFileIndexLow);
    CloseHandle(other);
    return !differs;
}

static int plan(pe_patch *patch, const struct image_file *program, const char *options)
{
    pe_import_walk walk;
    pe_walk_imports(&walk, &program->image, PE_IMPORTS_STATIC);
    if (pe_seek_symbol(&walk, PE_STARTUP_SYMBOL))
        return fail(EXIT_ALREADY_PATCHED, "%s: already %s; it loads %s by itself", program->name,
                    pe_find_graft(&program->image) ? "patched" : "linked for redirection", walk.dll);
    switch (pe_plan_patch(patch, &program->image, HEAP_DLL, options)) {
    case PE_PATCH_OK:
        return 0;
    case PE_PATCH_NO_ROOM:
        return fail(EXIT_UNSUPPORTED, "%s: no room for another section; use 'crtheap run'", program->name);
    default:
        return fail(EXIT_BAD_IMAGE, "%s: the PE headers are damaged", program->name);
    }
}

static void describe_result(const struct image_file *program, const char *output,
                            const struct dll_beside *dll)
{
    print_line("Wrote %s%s", output,
               dll->is_needed ? ", and " HEAP_DLL " beside it." : "; it uses the " HEAP_DLL " beside it.");
    if (pe_get_directory(&program->image, PE_DIRECTORY_CERTIFICATE).size == 0)
        return;
    bool must_be_signed = program->image.optional->dll_characteristics & PE_DLL_FORCE_INTEGRITY;
    warn("%s is signed, and the signature is void in %s; %s", program->name, output,
         must_be_signed ? "Windows will not start it until you sign it again"
                        : "sign it again if you need one");
}

static int patch_program(const struct image_file *program, const char *output, const char *options)
{
    pe_patch patch = {0};
    struct dll_beside dll = {0};
    wchar_t *output_path = full_path(output);
    int failure = is_same_file(program->handle, output_path)
                      ? fail(EXIT_USAGE, "%s is the input; name another file for the copy", output)
                      : plan(&patch, program, options);
    if (!failure)
        failure = plan_dll(&dll, output_path, program->image.is_64);
    if (!failure)
        failure = write_both(&patch, program->handle, output, &dll);
    if (!failure)
        describe_result(program, output, &dll);
    free(dll.path);
    free(dll.name);
    free(output_path);
    return failure;
}

int patch_command(struct invocation *call)
{
    if (!call->options.output)
        return fail(EXIT_USAGE, "no output was named; add -o FILE");
    struct image_file program;
    wchar_t *path = full_path(call->operand);
    char *options = options_as_text(&call->options);
    int failure = options ? open_program(&program, path, call->operand) : EXIT_USAGE;
    if (!failure) {
        failure = patch_program(&program, call->options.output, options);
        close_image_file(&program);
    }
    free(options);
    free(path);
    return failure;
}
