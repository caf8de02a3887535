#include "pe/inject.h"

#include <string.h>
#include <windows.h>
#include <winternl.h>

#include "base/bits.h"
#include "base/text.h"
#include "os/os.h"
#include "pe/graft.h"
#include "pe/imports.h"
#include "pe/locate.h"

enum {
    MAX_HEADERS_SIZE = 65536,
    MAX_COMMAND_LINE = 32767,
    MAX_IMPORT_PATH = 248, /* Wine's loader takes no more */
    LAST_ASCII = 0x7F,
    PEB_IMAGE_BASE_WORD = 2,
};

/* Too large for the stack of a thread that may be any of the program's. */
struct injection {
    HANDLE process;
    uint8_t *base;  /* of the program, in `process` */
    pe_image image; /* over `headers` */
    uint8_t headers[MAX_HEADERS_SIZE];
    pe_import_descriptor descriptors[PE_MAX_IMPORTED_DLLS + 1];
    wchar_t path[PE_PATH_CAPACITY];
    char import_path[MAX_IMPORT_PATH];
    char options[2 * MAX_COMMAND_LINE];
    wchar_t command_line[MAX_COMMAND_LINE];
};

static void *allocate(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static bool read_image(const struct injection *job, uint32_t rva, void *buffer, size_t size)
{
    return ReadProcessMemory(job->process, job->base + rva, buffer, size, NULL);
}

/* An emulated 32-bit process has a PEB of our own width too. */
static bool find_base(struct injection *job)
{
    PROCESS_BASIC_INFORMATION basic;
    return NtQueryInformationProcess(job->process, ProcessBasicInformation, &basic, sizeof basic, NULL) >=
               0 &&
           ReadProcessMemory(job->process, (void **)basic.PebBaseAddress + PEB_IMAGE_BASE_WORD,
                             (void *)&job->base, sizeof job->base, NULL);
}

static bool read_headers(struct injection *job)
{
    for (uint32_t size = 0; size < sizeof job->headers; size += OS_PAGE) {
        if (!read_image(job, size, job->headers + size, OS_PAGE))
            return false;
        pe_status status = pe_open(&job->image, job->headers, size + OS_PAGE, PE_LAYOUT_MAPPED);
        if (status != PE_TRUNCATED)
            return status == PE_OK;
    }
    return false;
}

static bool is_supported(const struct injection *job)
{
    pe_clr_header clr = {0};
    uint32_t clr_rva = pe_get_directory(&job->image, PE_DIRECTORY_CLR).rva;
    if (clr_rva && !read_image(job, clr_rva, &clr, sizeof clr))
        return false;
    return pe_machine_is_supported(&job->image) && !(clr.flags & PE_CLR_IL_ONLY) &&
           job->image.directory_count > PE_DIRECTORY_IMPORT;
}

/* Two heaps cannot both redirect, so a graft that is there already gives way, and leaves only its options. */
static bool remove_old_graft(struct injection *job)
{
    pe_directory table = pe_get_directory(&job->image, PE_DIRECTORY_IMPORT);
    pe_graft_record record;
    uint32_t rva = table.rva - (uint32_t)sizeof record;
    if (table.rva < sizeof record || !read_image(job, rva, &record, sizeof record) ||
        record.magic != PE_GRAFT_MAGIC)
        return true;
    pe_graft_undo(&record, &job->image);
    return record.options_length < MAX_COMMAND_LINE &&
           read_image(job, rva + record.options_offset, job->options, record.options_length);
}

static const char *merge_options(struct injection *job, const char *options)
{
    struct text merged = TEXT_IN(job->options);
    merged.length = strlen(job->options);
    text_add_char(&merged, ' ');
    text_add(&merged, options);
    return job->options;
}

static bool read_descriptors(struct injection *job, pe_graft *graft)
{
    uint32_t rva = pe_get_directory(&job->image, PE_DIRECTORY_IMPORT).rva;
    /* The directory's size is not to be trusted, so this reads page by page up to the end mark. */
    for (size_t size = 0; rva != 0 && !pe_graft_keep(graft, job->descriptors, size);) {
        size_t step = min_size(OS_PAGE - (rva + size) % OS_PAGE, sizeof job->descriptors - size);
        if (step == 0 || !read_image(job, (uint32_t)(rva + size), (uint8_t *)job->descriptors + size, step))
            return false;
        size += step;
    }
    return true;
}

static bool encode_ascii(struct injection *job)
{
    for (size_t i = 0; i < sizeof job->import_path && job->path[i] <= LAST_ASCII; i++) {
        job->import_path[i] = (char)job->path[i];
        if (job->path[i] == 0)
            return true;
    }
    return false;
}

static bool encode_in_code_page(struct injection *job)
{
    BOOL lossy = FALSE;
    return WideCharToMultiByte(CP_ACP, GetACP() == CP_UTF8 ? 0 : WC_NO_BEST_FIT_CHARS, job->path, -1,
                               job->import_path, sizeof job->import_path, NULL,
                               GetACP() == CP_UTF8 ? NULL : &lossy) &&
           !lossy;
}

/* Import names have 8-bit characters, and only ASCII means the same to every loader. The 8.3 form of a path
 * is ASCII and short, but a volume may not have one. */
static bool encode_path(struct injection *job)
{
    if (encode_ascii(job))
        return true;
    GetShortPathNameW(job->path, job->path, PE_PATH_CAPACITY);
    return encode_ascii(job) || encode_in_code_page(job);
}

/* RVAs have 32 bits, so the graft goes in the first gap above the image. */
static uint8_t *allocate_above_image(const struct injection *job, size_t size)
{
    uintptr_t base = (uintptr_t)job->base;
    uintptr_t address = align_up(base + job->image.optional->image_size, OS_GRANULE);
    MEMORY_BASIC_INFORMATION region;
    while (address > base && address - base < INT32_MAX &&
           VirtualQueryEx(job->process, (void *)address, &region, sizeof region)) {
        if (region.State == MEM_FREE && region.RegionSize >= size) {
            void *block =
                VirtualAllocEx(job->process, (void *)address, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
            if (block)
                return block;
        }
        address = align_up(address + region.RegionSize, OS_GRANULE);
    }
    return NULL;
}

static bool write_headers(const struct injection *job)
{
    size_t size = (size_t)((const uint8_t *)job->image.sections - job->headers);
    DWORD protection;
    if (!VirtualProtectEx(job->process, job->base, size, PAGE_READWRITE, &protection))
        return false;
    bool written = WriteProcessMemory(job->process, job->base, job->headers, size, NULL);
    VirtualProtectEx(job->process, job->base, size, protection, &protection);
    return written;
}

static bool write_graft(const struct injection *job, const pe_graft *graft)
{
    size_t size = pe_graft_size(graft);
    uint8_t *remote = allocate_above_image(job, size);
    void *local = remote ? allocate(size) : NULL;
    if (!local)
        return false;
    pe_graft_apply(graft, &job->image, local, (uint32_t)(remote - job->base));
    bool written = WriteProcessMemory(job->process, remote, local, size, NULL) && write_headers(job);
    VirtualFree(local, 0, MEM_RELEASE);
    return written;
}

static pe_inject_status inject_directly(struct injection *job, const wchar_t *dll, const char *options)
{
    if (!find_base(job) || !read_headers(job))
        return PE_INJECT_FAILED;
    if (!is_supported(job))
        return PE_INJECT_UNSUPPORTED;
    if (!pe_locate(job->path, dll, job->image.is_64))
        return PE_INJECT_NO_DLL;
    if (!encode_path(job))
        return PE_INJECT_UNUSABLE_PATH;
    if (!remove_old_graft(job))
        return PE_INJECT_FAILED;
    pe_graft graft = {.dll = job->import_path, .options = merge_options(job, options)};
    return read_descriptors(job, &graft) && write_graft(job, &graft) ? PE_INJECT_OK : PE_INJECT_FAILED;
}

static bool append_utf8(wchar_t *command_line, const char *string)
{
    int length = lstrlenW(command_line);
    return MultiByteToWideChar(CP_UTF8, 0, string, -1, command_line + length, MAX_COMMAND_LINE - length);
}

/* crtheap inject <process id> <dll> <options, unquoted, to the end of the line> */
static bool write_command_line(struct injection *job, const wchar_t *dll, const char *options)
{
    char buffer[sizeof "crtheap inject 4294967295 "];
    struct text start = TEXT_IN(buffer);
    text_add(&start, "crtheap inject ");
    text_add_unsigned(&start, GetProcessId(job->process));
    text_add_char(&start, ' ');
    return append_utf8(job->command_line, buffer) && lstrcatW(job->command_line, dll) &&
           append_utf8(job->command_line, " ") && append_utf8(job->command_line, options);
}

static pe_inject_status inject_through_command(struct injection *job, const wchar_t *dll, const char *options)
{
    if (!pe_locate(job->path, L"crtheap.exe", true))
        return PE_INJECT_NO_COMMAND;
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION command;
    if (!write_command_line(job, dll, options) ||
        !CreateProcessW(job->path, job->command_line, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                        &startup, &command))
        return PE_INJECT_FAILED;

    DWORD exit_code = 0;
    WaitForSingleObject(command.hProcess, INFINITE);
    GetExitCodeProcess(command.hProcess, &exit_code);
    CloseHandle(command.hThread);
    CloseHandle(command.hProcess);
    DWORD status = exit_code - PE_INJECT_EXIT_BASE;
    return status < PE_INJECT_FAILED ? (pe_inject_status)status : PE_INJECT_FAILED;
}

static bool is_emulated_32(HANDLE process)
{
    BOOL emulated = FALSE;
    return IsWow64Process(process, &emulated) && emulated;
}

pe_inject_status pe_inject(void *process, const wchar_t *dll, const char *options)
{
    struct injection *job = allocate(sizeof *job);
    if (!job)
        return PE_INJECT_FAILED;
    job->process = process;
    bool out_of_reach = is_emulated_32(GetCurrentProcess()) && !is_emulated_32(process);
    pe_inject_status status =
        out_of_reach ? inject_through_command(job, dll, options) : inject_directly(job, dll, options);
    VirtualFree(job, 0, MEM_RELEASE);
    return status;
}

const char *pe_inject_problem(pe_inject_status status)
{
    switch (status) {
    case PE_INJECT_OK:
        return "no problem";
    case PE_INJECT_UNSUPPORTED:
        return "it is not a native x64 or x86 program";
    case PE_INJECT_NO_DLL:
        return "the heap DLL for its architecture is missing: keep crtheap's x64 and x86 folders side by "
               "side";
    case PE_INJECT_NO_COMMAND:
        return "the x64 crtheap.exe is missing: keep crtheap's x64 and x86 folders side by side";
    case PE_INJECT_UNUSABLE_PATH:
        return "the heap DLL's path cannot be put in an import table: move crtheap to a short ASCII path";
    default:
        return "its import table could not be changed";
    }
}
