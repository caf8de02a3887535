/* Buffered output that escapes what it is given for the format being written. */
#pragma once

#include "report/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { WRITER_BUFFER = 32 * 1024 };

/* Text is printable already, so only a format's own delimiters need escaping. */
enum escaping { ESCAPE_NOTHING, ESCAPE_JSON, ESCAPE_XML };

/* Receives whole UTF-8 characters. Returns false if it could not write them. */
typedef bool writer_sink(void *context, const char *bytes, size_t size);

struct writer {
    writer_sink *sink;
    void *context;
    enum escaping escaping;
    bool failed; /* the sink has refused, and is not called again */
    size_t used;
    char buffer[WRITER_BUFFER];
};

void writer_add(struct writer *writer, const char *text);
void writer_add_escaped(struct writer *writer, enum escaping escaping, const char *text);
void writer_add_number(struct writer *writer, uint64_t number);

/* Each of the strings in turn. */
#define writer_join(writer, ...) writer_add_all(writer, (const char *const[]){__VA_ARGS__, NULL})
void writer_add_all(struct writer *writer, const char *const *texts);

/* Returns whether everything so far has reached the sink. */
bool writer_flush(struct writer *writer);
