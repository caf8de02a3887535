#include "report/symbols/symbols.h"

#include "report/symbols/dbghelp_dll.h"
#include "report/symbols/sources.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { LONGEST_MSVC_NAME = 4096 };

/* From the C++ ABI library, whose header is only for C++. */
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

wchar_t *widened(struct arena *arena, const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = arena_alloc(arena, ((size_t)count + 1) * sizeof(*wide));
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *narrowed(struct arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = arena_alloc(arena, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

struct symbol *lookup_add(struct lookup *lookup, const char *function, const char *file, uint32_t line)
{
    char from_msvc[LONGEST_MSVC_NAME];
    char *from_itanium = NULL;
    if (function && strncmp(function, "_Z", strlen("_Z")) == 0)
        from_itanium = __cxa_demangle(function, NULL, NULL, NULL);
    else if (function && *function == '?' && dbghelp() &&
             dbghelp()->undecorate(function, from_msvc, sizeof(from_msvc), UNDNAME_NAME_ONLY))
        function = from_msvc;
    struct symbol *symbol =
        frame_add_symbol(lookup->report, lookup->frame, from_itanium ? from_itanium : function, file, line);
    free(from_itanium);
    return symbol;
}

struct PE_RECORD x64_function {
    uint32_t begin, end, unwind_info;
};

static int compare_with_function(const void *key, const void *item)
{
    uint32_t rva = *(const uint32_t *)key;
    const struct x64_function *function = item;
    return rva < function->begin ? -1 : rva >= function->end;
}

enum function_verdict judge_function(const struct lookup *lookup, uint32_t start)
{
    const pe_image *image = &lookup->file->image;
    pe_directory directory = pe_get_directory(image, PE_DIRECTORY_EXCEPTION);
    size_t count = directory.size / sizeof(struct x64_function);
    const void *table = pe_records(image, directory.rva, count, sizeof(struct x64_function));
    if (!table || image->file->machine != PE_MACHINE_X64)
        return FUNCTION_MAY_HOLD_IT;
    const struct x64_function *function =
        bsearch(&lookup->rva, table, count, sizeof(*function), compare_with_function);
    if (!function)
        return FUNCTION_MAY_HOLD_IT;
    return function->begin == start ? FUNCTION_HOLDS_IT : FUNCTION_ENDS_BEFORE_IT;
}

static const void *map_file(const wchar_t *path, size_t *size)
{
    HANDLE file =
        CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    *size = GetFileSize(file, NULL);
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    CloseHandle(file);
    if (!mapping)
        return NULL;
    const void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, *size);
    CloseHandle(mapping);
    return bytes;
}

/* Another build of the module would give wrong names. */
static bool is_same_build(const pe_image *image, const struct module *module)
{
    return image->optional->image_size == module->image_size &&
           image->file->timestamp == module->time_stamp && image->optional->checksum == module->checksum;
}

static struct module_file *open_module(struct report *report, const struct module *module)
{
    struct module_file *file = arena_alloc(&report->arena, sizeof(*file));
    file->path = module->raw_path;
    size_t size = 0;
    const void *bytes = map_file(widened(&report->arena, file->path), &size);
    file->usable = bytes && pe_open(&file->image, bytes, size, PE_LAYOUT_FILE) == PE_OK &&
                   is_same_build(&file->image, module);
    if (!file->usable && !module->is_runtime) {
        report_warn(report, arena_print(&report->arena, "%s %s, so its frames have no names", module->path,
                                        bytes ? "has changed since it was loaded" : "cannot be read"));
    }
    return file;
}

void symbols_from_files(struct report *report, struct frame *frame)
{
    struct module *module = frame->module;
    if (!module->symbols)
        module->symbols = open_module(report, module);
    /* A return address may already belong to the next line, or to the next function. */
    uint64_t rva = frame->offset - !frame->exact;
    struct lookup lookup = {.report = report, .frame = frame, .file = module->symbols, .rva = (uint32_t)rva};
    if (!lookup.file->usable || rva >= module->image_size)
        return;
    if (!find_in_dwarf(&lookup) && !find_in_pdb(&lookup) && !find_in_coff_symbols(&lookup))
        find_in_exports(&lookup);
}
