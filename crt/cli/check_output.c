#include "cli/check_output.h"

#include <stdlib.h>
#include <string.h>

#include "cli/new_file.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "report/formats.h"

struct report_file {
    struct new_file file;
    uint64_t size;
};

static bool to_report_file(void *context, const char *bytes, size_t size)
{
    struct report_file *report_file = context;
    report_file->size += size;
    return new_file_write(&report_file->file, bytes, size, report_file->size - size);
}

static bool to_stream(void *handle, const char *bytes, size_t size)
{
    DWORD written;
    return WriteFile(handle, bytes, (DWORD)size, &written, NULL);
}

/* UTF-16 shows correctly whatever the console's code page. */
static bool to_console(void *handle, const char *bytes, size_t size)
{
    wchar_t *wide = allocate_zeroed(size, sizeof *wide);
    DWORD count = (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes, (int)size, wide, (int)size);
    bool written = WriteConsoleW(handle, wide, count, &count, NULL);
    free(wide);
    return written;
}

void print_report(const struct options *options, struct report *report)
{
    HANDLE handle = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    struct writer writer = {.sink = GetConsoleMode(handle, &mode) ? to_console : to_stream,
                            .context = handle};
    write_findings(&writer, report);
    if (options->print_suppressions)
        write_suppressions(&writer, report);
    write_warnings(&writer, report);
    write_summary(&writer, report);
    writer_flush(&writer);
}

static bool is_same_path(const wchar_t *path, wchar_t *other)
{
    bool same = _wcsicmp(path, other) == 0;
    free(other);
    return same;
}

/* A report replaces what is at its path, so that must be an ordinary file that the run does not need. */
static const char *objection_to(const struct invocation *call, const char *name, const wchar_t *path)
{
    static const char unix_devices[] = "/dev/";
    static const wchar_t windows_devices[] = L"\\\\.\\";
    if (strncmp(name, unix_devices, strlen(unix_devices)) == 0 ||
        wcsncmp(path, windows_devices, wcslen(windows_devices)) == 0)
        return "it is a device, not a file";
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
        return "it is a folder";
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY))
        return "it is read-only";
    if (call->operand && is_same_path(path, find_program(call->operand)))
        return "it is the program";
    for (unsigned i = 0; i < call->options.suppression_count; i++) {
        if (is_same_path(path, full_path(call->options.suppressions[i])))
            return "it holds the suppressions";
    }
    if (name == call->options.junit && call->options.sarif &&
        is_same_path(path, full_path(call->options.sarif)))
        return "the SARIF report goes there";
    return NULL;
}

static int cannot_write(const char *name, const char *cause)
{
    return fail(EXIT_CANNOT_WRITE, "cannot write %s: %s", name, cause);
}

static int try_file(const struct invocation *call, const char *name)
{
    if (!name)
        return 0;
    wchar_t *path = full_path(name);
    const char *objection = objection_to(call, name, path);
    free(path);
    if (!objection) {
        struct new_file file;
        if (!new_file_create(&file, name))
            objection = last_error_text();
        new_file_finish(&file, false);
    }
    return objection ? cannot_write(name, objection) : 0;
}

int try_report_files(const struct invocation *call)
{
    int failure = try_file(call, call->options.sarif);
    return failure ? failure : try_file(call, call->options.junit);
}

static int write_file(const char *name, report_format *write, struct report *report)
{
    if (!name)
        return 0;
    struct report_file output = {0};
    struct writer writer = {.sink = to_report_file, .context = &output};
    writer.failed = !new_file_create(&output.file, name);
    write(&writer, report);
    return new_file_finish(&output.file, writer_flush(&writer)) ? 0 : cannot_write(name, last_error_text());
}

int write_report_files(const struct options *options, struct report *report)
{
    int sarif_failure = write_file(options->sarif, write_sarif, report);
    int junit_failure = write_file(options->junit, write_junit, report);
    return sarif_failure ? sarif_failure : junit_failure;
}
