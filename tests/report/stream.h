/* Builds findings files, for tests that need exact control of what a report is made from. */
#pragma once

#include "check/findings.h"

#include <stddef.h>

/* All zero is empty. `bytes` is from malloc. */
struct stream {
    unsigned char *bytes;
    size_t size;
    size_t capacity;
};

/* Appends a record whose fields begin with a header, which is filled in here. */
void stream_add(struct stream *stream, enum findings_type type, const void *fields, size_t size,
                const void *tail, size_t tail_size);

void stream_add_process(struct stream *stream, uint32_t id, const char *command_line);
void stream_add_module(struct stream *stream, uint32_t id, const char *path);

#define AT(in_module, at_offset) {.module = (in_module), .offset = (at_offset)}

/* Takes frames such as AT(module, offset). */
#define stream_add_stack(stream, id, ...)                                       \
    stream_add_frames(stream, id, (const struct findings_frame[]){__VA_ARGS__}, \
                      sizeof((const struct findings_frame[]){__VA_ARGS__}) / sizeof(struct findings_frame))
void stream_add_frames(struct stream *stream, uint32_t id, const struct findings_frame *frames, size_t count);

void stream_add_finding(struct stream *stream, struct findings_finding finding);
void stream_add_leak(struct stream *stream, enum finding_kind kind, uint32_t stack, uint64_t bytes);
void stream_add_end(struct stream *stream, enum findings_outcome outcome, uint64_t allocations);
