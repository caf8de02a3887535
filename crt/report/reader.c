/* Reads a findings file. A program with a wild pointer wrote it, so nothing in it is taken on trust. */
#include "report/names.h"
#include "report/report.h"
#include "report/stacks.h"

#include <inttypes.h>
#include <string.h>

struct reader {
    struct report *report;
    struct arena scratch;    /* for what ends with this file */
    struct table module_ids; /* to struct module */
    struct table stack_ids;  /* to struct stack, or to `no_frames` */
    struct process *process;
    bool started;              /* its PROCESS record has been read */
    const unsigned char *rest; /* the unread part of the current record */
    size_t rest_size;
};

static char no_frames;

static bool take(struct reader *reader, void *fields, size_t size)
{
    if (reader->rest_size < size)
        return false;
    memcpy(fields, reader->rest, size);
    reader->rest += size;
    reader->rest_size -= size;
    return true;
}

static char *take_text(struct reader *reader)
{
    return arena_copy(&reader->scratch, reader->rest, reader->rest_size);
}

static void **id_slot(struct reader *reader, struct table *ids, uint32_t id)
{
    return table_slot(&reader->scratch, ids, &id, sizeof(id));
}

static const char *program_of(char *command_line)
{
    bool quoted = *command_line == '"';
    command_line += quoted;
    command_line[strcspn(command_line, quoted ? "\"" : " \t")] = '\0';
    return path_base_name(command_line);
}

static bool read_process(struct reader *reader)
{
    struct findings_process record;
    if (!take(reader, &record, sizeof(record)) || record.magic != FINDINGS_MAGIC ||
        record.version != FINDINGS_VERSION)
        return false;
    reader->started = true;
    reader->report->has_x64_process |= record.pointer_size == sizeof(uint64_t);
    reader->process->id = record.process_id;
    reader->process->start_time = record.start_time;
    reader->process->name = name_printable(&reader->report->arena, program_of(take_text(reader)));
    return true;
}

static bool read_module(struct reader *reader)
{
    struct findings_module record;
    if (!take(reader, &record, sizeof(record)) || record.id == FINDINGS_NONE)
        return false;
    struct report *report = reader->report;
    const char *path = take_text(reader);
    const char *key = arena_print(&reader->scratch, "%" PRIx32 " %" PRIx32 " %" PRIx32 " %s",
                                  record.image_size, record.time_stamp, record.checksum, path);
    void **known = table_slot(&report->arena, &report->known_modules, key, strlen(key));
    if (!*known) {
        struct module *module = arena_alloc(&report->arena, sizeof(*module));
        module->raw_path = arena_copy(&report->arena, path, strlen(path));
        module->path = name_printable(&report->arena, path);
        module->name = name_printable(&report->arena, path_base_name(path));
        module->image_size = record.image_size;
        module->time_stamp = record.time_stamp;
        module->checksum = record.checksum;
        module->is_runtime = is_runtime_module(path_folded(&reader->scratch, path_base_name(path)));
        *known = module;
    }
    *id_slot(reader, &reader->module_ids, record.id) = *known;
    return true;
}

static struct frame *intern_frame(struct report *report, struct module *module,
                                  const struct findings_frame *record)
{
    const uint64_t key[] = {(uintptr_t)module, record->offset, record->exact != 0};
    void **known = table_slot(&report->arena, &report->known_frames, key, sizeof(key));
    if (!*known) {
        struct frame *frame = arena_alloc(&report->arena, sizeof(*frame));
        frame->module = module;
        frame->offset = record->offset;
        frame->exact = record->exact != 0;
        frame->place = arena_print(&report->arena, "%s%s0x%" PRIx64, module ? module->name : "",
                                   module ? "+" : "", record->offset);
        list_add(&report->arena, &report->frames, frame);
        *known = frame;
    }
    return *known;
}

static struct stack *intern_stack(struct report *report, struct frame *const *frames, size_t count)
{
    size_t size = count * sizeof(void *);
    void **known = table_slot(&report->arena, &report->known_stacks, (const void *)frames, size);
    if (!*known) {
        struct stack *stack = arena_alloc(&report->arena, sizeof(*stack) + size);
        stack->count = count;
        memcpy((void *)stack->frames, (const void *)frames, size);
        *known = stack;
    }
    return *known;
}

static bool read_stack(struct reader *reader)
{
    struct findings_stack record;
    if (!take(reader, &record, sizeof(record)) || record.id == FINDINGS_NONE ||
        record.frame_count > FINDINGS_MAX_FRAMES)
        return false;
    struct frame *frames[FINDINGS_MAX_FRAMES];
    size_t count = 0;
    for (uint32_t i = 0; i < record.frame_count; i++) {
        struct findings_frame frame;
        if (!take(reader, &frame, sizeof(frame)))
            return false;
        struct module *module = *id_slot(reader, &reader->module_ids, frame.module);
        if (!module && frame.module != FINDINGS_NONE)
            return false;
        /* A crash inside the heap itself is the one frame of ours that a reader needs. */
        if (!module || frame.exact || !is_own_module(module))
            frames[count++] = intern_frame(reader->report, module, &frame);
    }
    *id_slot(reader, &reader->stack_ids, record.id) =
        count ? (void *)intern_stack(reader->report, frames, count) : &no_frames;
    return true;
}

static bool find_stack(struct reader *reader, uint32_t id, struct stack **stack)
{
    void *known = id == FINDINGS_NONE ? &no_frames : *id_slot(reader, &reader->stack_ids, id);
    *stack = known == &no_frames ? NULL : known;
    return known != NULL;
}

static bool is_in_range(const struct findings_finding *facts)
{
    return facts->kind >= FINDING_DIRECT_LEAK && facts->kind <= LAST_KIND &&
           facts->moment <= FINDING_AT_EXIT && facts->access <= FINDING_ACCESS_EXECUTE &&
           facts->allocated_by <= FINDING_FAMILY_NEW_ARRAY_ALIGNED &&
           facts->released_by <= FINDING_FAMILY_NEW_ARRAY_ALIGNED;
}

static bool read_finding(struct reader *reader)
{
    struct report *report = reader->report;
    struct finding read = {.process = reader->process, .sequence = report->findings.count};
    if (!take(reader, &read.facts, sizeof(read.facts)) || !is_in_range(&read.facts) ||
        !find_stack(reader, read.facts.fault_stack, &read.stacks[STACK_FAULT]) ||
        !find_stack(reader, read.facts.free_stack, &read.stacks[STACK_FREE]) ||
        !find_stack(reader, read.facts.allocation_stack, &read.stacks[STACK_ALLOCATION]))
        return false;

    const uintptr_t key[] = {read.facts.kind, (uintptr_t)read.stacks[STACK_FAULT],
                             (uintptr_t)read.stacks[STACK_FREE], (uintptr_t)read.stacks[STACK_ALLOCATION]};
    void **known = table_slot(&report->arena, &report->known_findings, key, sizeof(key));
    struct finding *finding = *known;
    if (finding) {
        finding->facts.count += read.facts.count;
        if (finding_is_leak(finding))
            finding->facts.bytes += read.facts.bytes;
    } else {
        *known = arena_copy(&report->arena, &read, sizeof(read));
        list_add(&report->arena, &report->findings, *known);
    }
    return true;
}

static bool read_end(struct reader *reader)
{
    struct process *process = reader->process;
    process->ended =
        take(reader, &process->end, sizeof(process->end)) && process->end.outcome <= FINDINGS_SCAN_FAILED;
    return process->ended;
}

static bool read_record(struct reader *reader, uint32_t type)
{
    if (!reader->started)
        return type == FINDINGS_PROCESS && read_process(reader);
    switch (type) {
    case FINDINGS_MODULE:
        return read_module(reader);
    case FINDINGS_STACK:
        return read_stack(reader);
    case FINDINGS_FINDING:
        return read_finding(reader);
    case FINDINGS_END:
        return read_end(reader);
    default:
        return false;
    }
}

void report_read(struct report *report, const char *file_name, const void *bytes, size_t size)
{
    /* Even an empty file stands for a process. */
    struct reader reader = {.report = report,
                            .process = arena_alloc(&report->arena, sizeof(*reader.process))};
    *reader.process = (struct process){.name = "unknown", .start_time = UINT64_MAX};
    list_add(&report->arena, &report->processes, reader.process);

    struct findings_header header;
    for (size_t at = 0; size - at >= sizeof(header); at += header.size) {
        reader.rest = (const unsigned char *)bytes + at;
        memcpy(&header, reader.rest, sizeof(header));
        /* The process was cut off in this record. With no END it is reported as not scanned. */
        if (header.size > size - at && reader.started)
            break;
        reader.rest_size = header.size;
        if (header.size > size - at || !read_record(&reader, header.type)) {
            report->failure = arena_print(&report->arena,
                                          "%s is damaged at byte %zu, or is from another version of crtheap",
                                          name_printable(&reader.scratch, file_name), at);
            break;
        }
    }
    arena_release(&reader.scratch);
}
