#include "cli/findings_folder.h"

#include <stdlib.h>
#include <windows.h>

#include "cli/output.h"
#include "cli/whole_file.h"
#include "report/names.h"

enum { LARGEST_FINDINGS_FILE = 1000 * 1000 * 1000 };

char *make_findings_folder(void)
{
    wchar_t buffer[MAX_PATH + 1] = L"";
    GetTempPathW(MAX_PATH + 1, buffer);
    char *parent = narrow(buffer);
    for (unsigned long serial = GetTickCount();; serial++) {
        char *folder = format("%scrtheap-%lx-%lx", parent, GetCurrentProcessId(), serial);
        wchar_t *path = widen(folder);
        DWORD error = CreateDirectoryW(path, NULL) ? ERROR_SUCCESS : GetLastError();
        if (error != ERROR_SUCCESS && error != ERROR_ALREADY_EXISTS)
            warn("cannot make a temporary folder in %s: %s", parent, last_error_text());
        free(path);
        if (error != ERROR_SUCCESS) {
            free(folder);
            folder = NULL;
        }
        if (error != ERROR_ALREADY_EXISTS) {
            free(parent);
            return folder;
        }
    }
}

static void visit_files(const char *folder, void (*visit)(const char *, struct report *),
                        struct report *report)
{
    char *pattern = format("%s\\*" FINDINGS_EXTENSION, folder);
    wchar_t *wide_pattern = widen(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_pattern, &entry);
    free(wide_pattern);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = narrow(entry.cFileName);
        char *path = format("%s\\%s", folder, name);
        visit(path, report);
        free(path);
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

static void read_findings(const char *name, struct report *report)
{
    size_t size;
    char *bytes = read_whole_file(name, LARGEST_FINDINGS_FILE, &size);
    if (bytes)
        report_read(report, name, bytes, size);
    else
        report->failure =
            name_printable(&report->arena, format("cannot read %s: %s", name, last_error_text()));
    free(bytes);
}

void read_findings_folder(const char *folder, struct report *report)
{
    visit_files(folder, read_findings, report);
}

static void delete_findings(const char *name, struct report *report)
{
    (void)report;
    wchar_t *path = widen(name);
    DeleteFileW(path);
    free(path);
}

void remove_findings_folder(const char *folder)
{
    visit_files(folder, delete_findings, NULL);
    wchar_t *path = widen(folder);
    RemoveDirectoryW(path);
    free(path);
}
