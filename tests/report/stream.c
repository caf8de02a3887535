#include "report/stream.h"

#include <stdlib.h>
#include <string.h>

void stream_add(struct stream *stream, enum findings_type type, const void *fields, size_t size,
                const void *tail, size_t tail_size)
{
    struct findings_header header = {type, (uint32_t)(size + tail_size)};
    if (stream->size + header.size > stream->capacity) {
        stream->capacity = (stream->size + header.size) * 2;
        unsigned char *larger = realloc(stream->bytes, stream->capacity);
        if (!larger)
            abort();
        stream->bytes = larger;
    }
    unsigned char *record = stream->bytes + stream->size;
    memcpy(record, fields, size);
    memcpy(record, &header, sizeof(header));
    if (tail_size > 0)
        memcpy(record + size, tail, tail_size);
    stream->size += header.size;
}

void stream_add_process(struct stream *stream, uint32_t id, const char *command_line)
{
    struct findings_process process = {
        .magic = FINDINGS_MAGIC, .version = FINDINGS_VERSION, .process_id = id, .start_time = id};
    stream_add(stream, FINDINGS_PROCESS, &process, sizeof(process), command_line, strlen(command_line));
}

void stream_add_module(struct stream *stream, uint32_t id, const char *path)
{
    struct findings_module module = {.id = id};
    stream_add(stream, FINDINGS_MODULE, &module, sizeof(module), path, strlen(path));
}

void stream_add_frames(struct stream *stream, uint32_t id, const struct findings_frame *frames, size_t count)
{
    struct findings_stack stack = {.id = id, .frame_count = (uint32_t)count};
    stream_add(stream, FINDINGS_STACK, &stack, sizeof(stack), frames, count * sizeof(*frames));
}

void stream_add_finding(struct stream *stream, struct findings_finding finding)
{
    stream_add(stream, FINDINGS_FINDING, &finding, sizeof(finding), NULL, 0);
}

void stream_add_leak(struct stream *stream, enum finding_kind kind, uint32_t stack, uint64_t bytes)
{
    stream_add_finding(
        stream,
        (struct findings_finding){
            .kind = kind, .moment = FINDING_AT_EXIT, .allocation_stack = stack, .count = 1, .bytes = bytes});
}

void stream_add_end(struct stream *stream, enum findings_outcome outcome, uint64_t allocations)
{
    struct findings_end end = {.outcome = outcome, .allocations = allocations};
    stream_add(stream, FINDINGS_END, &end, sizeof(end), NULL, 0);
}
