#include "report/writer.h"

#include <string.h>

enum { DECIMAL = 10 };

static void send(struct writer *writer, const char *bytes, size_t size)
{
    if (size > 0 && !writer->failed)
        writer->failed = !writer->sink(writer->context, bytes, size);
}

bool writer_flush(struct writer *writer)
{
    send(writer, writer->buffer, writer->used);
    writer->used = 0;
    return !writer->failed;
}

static void add_bytes(struct writer *writer, const char *bytes, size_t size)
{
    if (size > sizeof(writer->buffer) - writer->used)
        writer_flush(writer);
    if (size > sizeof(writer->buffer)) {
        send(writer, bytes, size);
        return;
    }
    memcpy(writer->buffer + writer->used, bytes, size);
    writer->used += size;
}

void writer_add_escaped(struct writer *writer, enum escaping escaping, const char *text)
{
    static const struct {
        const char *specials;
        const char *escapes[4];
    } formats[] = {
        [ESCAPE_NOTHING] = {"", {0}},
        [ESCAPE_JSON] = {"\"\\", {"\\\"", "\\\\"}},
        [ESCAPE_XML] = {"\"&<>", {"&quot;", "&amp;", "&lt;", "&gt;"}},
    };
    const char *specials = formats[escaping].specials;
    for (;;) {
        size_t plain = *specials ? strcspn(text, specials) : strlen(text);
        add_bytes(writer, text, plain);
        if (!text[plain])
            return;
        const char *escape = formats[escaping].escapes[strchr(specials, text[plain]) - specials];
        add_bytes(writer, escape, strlen(escape));
        text += plain + 1;
    }
}

void writer_add(struct writer *writer, const char *text)
{
    writer_add_escaped(writer, writer->escaping, text);
}

void writer_add_all(struct writer *writer, const char *const *texts)
{
    for (; *texts; texts++)
        writer_add(writer, *texts);
}

void writer_add_number(struct writer *writer, uint64_t number)
{
    char digits[sizeof("18446744073709551615")];
    size_t start = sizeof(digits);
    do {
        digits[--start] = (char)('0' + (number % DECIMAL));
        number /= DECIMAL;
    } while (number);
    add_bytes(writer, digits + start, sizeof(digits) - start);
}
