#include "check/stream.h"

#include <windows.h>

#include "check/images.h"
#include "check/pages.h"
#include "check/stacks.h"
#include "check/wide.h"

static HANDLE file;
static wchar_t path[WIDE_CAPACITY];

/* A record is one write, which the system keeps whole among threads. */
static void write_whole(const struct findings_header *header)
{
    DWORD written;
    WriteFile(file, header, header->size, &written, NULL);
}

static void write_record(struct findings_header *header, enum findings_type type, size_t size)
{
    *header = (struct findings_header){.type = type, .size = (uint32_t)size};
    write_whole(header);
}

static void write_process(uint64_t start_time)
{
    const wchar_t *command_line = GetCommandLineW();
    size_t size = sizeof(struct findings_process) + wide_to_utf8(command_line, NULL, 0);
    struct findings_process *process = pages_alloc(size);
    if (process == NULL)
        return;
    *process = (struct findings_process){.magic = FINDINGS_MAGIC,
                                         .version = FINDINGS_VERSION,
                                         .process_id = GetCurrentProcessId(),
                                         .pointer_size = sizeof(void *),
                                         .start_time = start_time};
    wide_to_utf8(command_line, (char *)(process + 1), size - sizeof *process);
    write_record(&process->header, FINDINGS_PROCESS, size);
    pages_free(process, size);
}

bool stream_open(const wchar_t *folder)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    struct wide name = WIDE_IN(path);
    wide_add(&name, folder);
    wide_add(&name, L"\\");
    wide_add_unique(&name);
    wide_add(&name, L"" FINDINGS_EXTENSION);
    file = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, CREATE_NEW,
                       FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    write_process(((ULARGE_INTEGER){.u = {now.dwLowDateTime, now.dwHighDateTime}}).QuadPart);
    return true;
}

static void write_module(struct image *image)
{
    if (load_acquire(&image->written))
        return;
    write_whole(&image->record.header);
    store_release(&image->written, true);
}

static void write_stack(uint32_t id)
{
    if (id == FINDINGS_NONE || load_acquire(&stacks_at(id)->written))
        return;
    struct stack *stack = stacks_at(id);
    struct {
        struct findings_stack stack;
        struct findings_frame frames[FINDINGS_MAX_FRAMES];
    } record;
    record.stack = (struct findings_stack){.id = id, .frame_count = stack->depth};
    for (size_t i = 0; i < stack->depth; i++) {
        struct image *image = images_at(stack_image_ids(stack)[i]);
        record.frames[i] =
            (struct findings_frame){.offset = stack->addresses[i], .exact = stack->exact && i == 0};
        if (image != NULL) {
            write_module(image);
            record.frames[i].module = image->record.id;
            record.frames[i].offset -= image->record.base;
        }
    }
    write_record(&record.stack.header, FINDINGS_STACK,
                 sizeof record.stack + stack->depth * sizeof record.frames[0]);
    store_release(&stack->written, true);
}

void stream_write_finding(const struct findings_finding *finding)
{
    struct findings_finding record = *finding;
    write_stack(record.allocation_stack);
    write_stack(record.free_stack);
    write_stack(record.fault_stack);
    write_record(&record.header, FINDINGS_FINDING, sizeof record);
}

void stream_close(const struct findings_end *end)
{
    struct findings_end record = *end;
    write_record(&record.header, FINDINGS_END, sizeof record);
    CloseHandle(InterlockedExchangePointer(&file, INVALID_HANDLE_VALUE));
}

void stream_delete(void)
{
    DeleteFileW(path);
}
